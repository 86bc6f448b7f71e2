/*
 * Patterns, kinds of memory, and guarded buffers. Nothing here assumes that the
 * CPU can touch the memory.
 */
#ifndef UCT_CTS_MEMORY_H
#define UCT_CTS_MEMORY_H

#include <uct-cts/entity.h>

CTS_EXPORT_BEGIN

/* Fresh buffers and their surroundings hold a guard byte. No pattern byte is
 * one, so a byte too many or too few always shows. The seed chooses the two, or
 * they are these: on GPU memory, and with CTS_FIXED_GUARDS. */
#define CTS_GUARD_LOCAL  0x6b
#define CTS_GUARD_REMOTE 0xd1

uint8_t cts_local_guard(void);
uint8_t cts_remote_guard(void);

/* How far on each side of a buffer each check looks. What lies beyond is
 * checked when the entity closes. */
#define CTS_GUARD_SIZE ((size_t)256)

/* A parameter that the seed decides, unless the case sets it to CTS_EXACTLY(n).
 * A plain number does not compile. */
#ifndef CTS_COMPAT
#pragma GCC diagnostic error "-Wmissing-braces"
typedef struct cts_choice {
    size_t plus_one; /* 0 if the case made no choice */
} cts_choice_t;

#define CTS_EXACTLY(_number) ((cts_choice_t){(size_t)(_number) + 1})
#endif

/* Alignments that put a buffer at either end of its allocation, and so against
 * an inaccessible page wherever the allocation is the suite's own. */
#define CTS_AT_START CTS_EXACTLY(SIZE_MAX - 2)
#define CTS_AT_END   CTS_EXACTLY(SIZE_MAX - 1)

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

/* cts_pattern_fill(), for memory of any kind. */
void cts_memory_fill(const cts_memory_t *memory, void *data, size_t length,
                     uint64_t seed, size_t position);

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
    cts_choice_t alignment;
    uint64_t seed;
} cts_buffer_params_t;

/* A buffer fit for zero-copy on the entity, filled with its guard byte. */
cts_buffer_t *cts_buffer_create(cts_entity_t *entity,
                                const cts_buffer_params_t *params);

/* Checks that the bytes around the buffer are untouched. */
void cts_buffer_check(const cts_buffer_t *buffer, const char *rule);

/* Checks it, and frees it. The entity frees those that are left. */
void cts_buffer_free(cts_buffer_t *buffer);

/* Aligned host memory for an output argument, between
 * guard bytes. Check it with cts_buffer_check(). */
cts_buffer_t *cts_guarded_alloc(cts_entity_t *entity, size_t length);

/* A buffer that other ranks can access with puts, gets and atomics. */
typedef struct cts_region {
    cts_buffer_t *buffer; /* NULL except at the owner */
    uint64_t address;
    size_t length;
    uct_rkey_t rkey;
} cts_region_t;

/* The owner's address of an offset. */
void *cts_region_at(const cts_region_t *region, size_t offset);

#ifndef CTS_FRAMEWORK
#define cts_buffer_create(...) CTS_AT(cts_buffer_create(__VA_ARGS__))
#define cts_buffer_check(...)  CTS_AT(cts_buffer_check(__VA_ARGS__))
#define cts_buffer_free(...)   CTS_AT(cts_buffer_free(__VA_ARGS__))
#endif

CTS_EXPORT_END
#endif
