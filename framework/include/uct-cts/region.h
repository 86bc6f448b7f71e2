/*
 * More ways to make, share and inspect memory: keys, regions on any entity, and
 * the contents of any kind of memory.
 */
#ifndef UCT_CTS_REGION_H
#define UCT_CTS_REGION_H

#include <uct-cts/core.h>

CTS_EXPORT_BEGIN

#define CTS_KEY_MAX 1024

/* What another rank needs to access a buffer; plain bytes. */
typedef struct cts_key {
    uint64_t address;
    uint64_t length;
    bool has_rkey;
    uint8_t packed[CTS_KEY_MAX];
} cts_key_t;

typedef ucs_status_t (*cts_key_packer_t)(uct_md_h md,
                                         const cts_buffer_t *buffer,
                                         void *packed);

void cts_key_pack(cts_entity_t *entity, const cts_buffer_t *buffer,
                  cts_key_t *key);

/* A region for the entity's own buffer, for a peer's key or, on an in-process
 * transport, for both. The other argument is NULL. */
cts_region_t *cts_region_open(cts_entity_t *entity, cts_buffer_t *buffer,
                              const cts_key_t *key);

/* Releases the key and leaves the buffer. The entity closes those left. */
void cts_region_close(cts_region_t *region);

/* The key exchange. The owner of a buffer sends its key to one rank, or to all
 * the others; there, the key becomes a region. `buffer` is NULL in the import,
 * unless the rank is also the owner. */
#define CTS_OTHER_RANKS UINT32_MAX
void cts_region_export(cts_t *t, cts_entity_t *entity,
                       const cts_buffer_t *buffer, unsigned rank);
cts_region_t *cts_region_import(cts_t *t, cts_entity_t *entity,
                                cts_buffer_t *buffer, unsigned owner);

/* cts_region_sized(), with all the parameters of its buffer. */
cts_region_t *cts_region_with(cts_t *t, cts_role_t owner,
                              const cts_buffer_params_t *params);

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

/* What a word holds after an atomic operation. */
uint64_t cts_atomic_apply(cts_op_t op, uint64_t word, uint64_t value,
                          uint64_t compare);

/* Makes the buffer read-only, or writable again, where that is possible. */
void cts_buffer_seal(cts_buffer_t *buffer, bool sealed);

/* A seed whose pattern starts with 2^order times this byte, and goes on with
 * such runs and ordinary bytes in turn. It may hold guard bytes. */
uint64_t cts_seed_of_runs(uint8_t byte, unsigned order);

/* Whether the kind can be on that side of the operation, or for CTS_OP_NONE of
 * some operation. A transfer uses host memory if the local kind cannot be. */
bool cts_memory_can_be_local(const cts_resource_t *resource, cts_op_t op,
                             const cts_memory_t *memory);
bool cts_memory_can_be_remote(const cts_resource_t *resource, cts_op_t op,
                              const cts_memory_t *memory);

/* The instance's local kind of memory if the operation takes it, else the
 * host's. */
const cts_memory_t *cts_local_memory(const cts_t *t, cts_op_t op);

void cts_memory_set(const cts_memory_t *memory, void *data, size_t length,
                    uint8_t byte);

/* Both give the offset of the first byte that differs, or `length`. */
size_t cts_memory_scan(const cts_memory_t *memory, const void *data,
                       size_t length, uint64_t seed, size_t position);
size_t cts_memory_scan_byte(const cts_memory_t *memory, const void *data,
                            size_t length, uint8_t byte);

#ifndef CTS_FRAMEWORK
#define cts_key_pack(...)      CTS_AT(cts_key_pack(__VA_ARGS__))
#define cts_region_open(...)   CTS_AT(cts_region_open(__VA_ARGS__))
#define cts_region_close(...)  CTS_AT(cts_region_close(__VA_ARGS__))
#define cts_region_reset(...)  CTS_AT(cts_region_reset(__VA_ARGS__))
#define cts_region_with(...)   CTS_AT(cts_region_with(__VA_ARGS__))
#define cts_region_export(...) CTS_AT(cts_region_export(__VA_ARGS__))
#define cts_region_import(...) CTS_AT(cts_region_import(__VA_ARGS__))
#endif

CTS_EXPORT_END
#endif
