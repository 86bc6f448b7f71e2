/*
 * Patterns, kinds of memory, guarded buffers, and regions that other ranks can
 * reach. Nothing here assumes that the CPU can touch the memory.
 */
#ifndef UCT_CTS_MEMORY_H
#define UCT_CTS_MEMORY_H

/* Fresh buffers and their surroundings hold one of these. No pattern byte is
 * either, so a byte too many or too few always shows. */
#define CTS_GUARD_LOCAL  0x6b
#define CTS_GUARD_REMOTE 0xd1

/* How far on each side of a buffer each check looks. What lies beyond is
 * checked when the entity closes. */
#define CTS_GUARD_SIZE ((size_t)256)

#define CTS_KEY_MAX 1024

/* For parameters whose zero means "chosen by the seed". */
#define CTS_EXACTLY(_number) ((_number) + 1)

/* Alignments that put a buffer at either end of its allocation, and so against
 * an inaccessible page wherever the allocation is the suite's own. */
#define CTS_AT_START (SIZE_MAX - 1)
#define CTS_AT_END   SIZE_MAX

/* A seed whose pattern starts with 2^order times this byte, and goes on with
 * such runs and ordinary bytes in turn. It may hold guard bytes. */
uint64_t cts_seed_of_runs(uint8_t byte, unsigned order);

/* Writes to host memory the bytes of a seed's pattern from a position on. */
void cts_pattern_fill(void *data, size_t length, uint64_t seed,
                      size_t position);

/* The offset of the first byte that differs from the pattern, or length. */
size_t cts_pattern_scan(const void *data, size_t length, uint64_t seed,
                        size_t position);

/* A GPU runtime: HIP or CUDA. */
typedef struct cts_gpu cts_gpu_t;

typedef struct cts_memory {
    const char *name;
    ucs_memory_type_t type;
    bool host_access; /* The CPU can load and store it */

    /* NULL if this host has the kind, else why not. */
    const char *(*absent)(void);

    /* Memory aligned to at least 256 bytes, or NULL. */
    void *(*alloc)(size_t size);
    void (*free)(void *data, size_t size);

    /* Either side may be host memory. Complete on return. */
    void (*copy)(void *destination, const void *source, size_t length);

    cts_gpu_t *gpu; /* The runtime that allocates it, if any */
} cts_memory_t;

extern const cts_memory_t cts_host_memory;

/* Whether the kind can be on that side of the operation, or for CTS_OP_NONE of
 * some operation. A transfer uses host memory if the local kind cannot be. */
bool cts_memory_can_be_local(const cts_resource_t *resource, cts_op_t op,
                             const cts_memory_t *memory);
bool cts_memory_can_be_remote(const cts_resource_t *resource, cts_op_t op,
                              const cts_memory_t *memory);

/* The bytes of host memory that are free, within the container's limit. */
size_t cts_memory_available(void);

void cts_memory_set(const cts_memory_t *memory, void *data, size_t length,
                    uint8_t byte);
void cts_memory_fill(const cts_memory_t *memory, void *data, size_t length,
                     uint64_t seed, size_t position);

/* Both give the offset of the first other byte, or length. */
size_t cts_memory_scan(const cts_memory_t *memory, const void *data,
                       size_t length, uint64_t seed, size_t position);
size_t cts_memory_scan_byte(const cts_memory_t *memory, const void *data,
                            size_t length, uint8_t byte);

/* NULL if the data is the pattern. Else a sentence, good until the thread's
 * next call, that says where it differs and whether the bytes are unwritten,
 * misplaced, stale or corrupt. */
const char *cts_memory_diagnose(const cts_memory_t *memory, const void *data,
                                size_t length, uint64_t seed, size_t position);

typedef struct cts_buffer {
    void *data;
    size_t length;
    uct_mem_h memh;
    const cts_memory_t *memory;
    uint8_t guard;
} cts_buffer_t;

typedef struct cts_buffer_params {
    size_t length;
    const cts_memory_t *memory; /* NULL: host */
    bool remote;                /* Peers will access it */
    unsigned access;            /* UCT_MD_MEM_ flags; 0: all access */

    /* CTS_EXACTLY(bytes past a 64-byte boundary). Otherwise the seed puts the
     * buffer at some alignment, or against an inaccessible page. */
    size_t alignment;
    uint64_t seed;
} cts_buffer_params_t;

/* A buffer fit for zero-copy on the entity, filled with its guard byte. */
cts_buffer_t *cts_buffer_create(cts_entity_t *entity,
                                const cts_buffer_params_t *params);

/* Makes the buffer read-only, or writable again, where that is possible. */
void cts_buffer_seal(cts_buffer_t *buffer, bool sealed);

/* Checks that the bytes around the buffer are untouched. */
void cts_buffer_check(const cts_buffer_t *buffer, const char *rule);

/* Checks it, and frees it. The entity frees those that are left. */
void cts_buffer_free(cts_buffer_t *buffer);

/* Aligned host memory for an output argument, between
 * guard bytes. Check it with cts_buffer_check(). */
cts_buffer_t *cts_guarded_alloc(cts_entity_t *entity, size_t length);

/* What another rank needs to access a buffer; plain bytes. */
typedef struct cts_key {
    uint64_t address;
    uint64_t length;
    bool has_rkey;
    uint8_t packed[CTS_KEY_MAX];
} cts_key_t;

typedef struct cts_region {
    cts_buffer_t *buffer; /* NULL except at the owner */
    uint64_t address;
    size_t length;
    uct_rkey_t rkey;
} cts_region_t;

typedef ucs_status_t (*cts_key_packer_t)(uct_md_h md,
                                         const cts_buffer_t *buffer,
                                         void *packed);

void cts_key_pack(cts_entity_t *entity, const cts_buffer_t *buffer,
                  cts_key_t *key);

/* A region for the entity's own buffer, for a peer's key or, on a loop-back
 * transport, for both. The other argument is NULL. */
cts_region_t *cts_region_open(cts_entity_t *entity, cts_buffer_t *buffer,
                              const cts_key_t *key);

/* Releases the key and leaves the buffer. The entity closes those left. */
void cts_region_close(cts_region_t *region);

/* The owner's address of an offset. */
void *cts_region_at(const cts_region_t *region, size_t offset);

/* An offset that fits the length, the same on all ranks. Some seeds give the
 * region's first bytes and some its last. */
size_t cts_region_offset(const cts_region_t *region, size_t length,
                         uint64_t seed);

/* The owner checks that the bytes near a range are untouched, and puts the
 * guard byte back in the range. */
void cts_region_reset(cts_region_t *region, size_t offset, size_t length);

/* The owner reads or writes a word of 4 or 8 bytes. */
uint64_t cts_region_load(const cts_region_t *region, size_t offset,
                         size_t width);
void cts_region_store(cts_region_t *region, size_t offset, size_t width,
                      uint64_t value);

#ifndef CTS_FRAMEWORK
#define cts_buffer_create(...) CTS_AT(cts_buffer_create(__VA_ARGS__))
#define cts_buffer_check(...)  CTS_AT(cts_buffer_check(__VA_ARGS__))
#define cts_buffer_free(...)   CTS_AT(cts_buffer_free(__VA_ARGS__))
#define cts_key_pack(...)      CTS_AT(cts_key_pack(__VA_ARGS__))
#define cts_region_open(...)   CTS_AT(cts_region_open(__VA_ARGS__))
#define cts_region_close(...)  CTS_AT(cts_region_close(__VA_ARGS__))
#define cts_region_reset(...)  CTS_AT(cts_region_reset(__VA_ARGS__))
#endif

#endif
