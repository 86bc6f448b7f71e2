#include "entity/gpu/gpu.h"
#include "entity/memory/memory.h"

#include <stdlib.h>
#include <string.h>
#include <uct-cts/process.h>

/* Without kernels, GPU memory goes through the host in chunks this big. */
#define BOUNCE_SIZE CTS_MIB

const cts_memory_t *cts_memory_find(const char *name)
{
    const cts_memory_t *const *kind = cts_memory_kinds;

    while ((*kind != NULL) && (strcmp((*kind)->name, name) != 0)) {
        ++kind;
    }
    return *kind;
}

static void write_host(uint8_t *data, size_t length,
                       const cts_content_t *content, size_t offset)
{
    if (content->is_pattern) {
        cts_pattern_fill(data, length, content->seed,
                         content->position + offset);
    } else {
        memset(data, content->byte, length);
    }
}

static size_t scan_host(const uint8_t *data, size_t length,
                        const cts_content_t *content, size_t offset)
{
    size_t at = 0;

    if (content->is_pattern) {
        return cts_pattern_scan(data, length, content->seed,
                                content->position + offset);
    }
    if ((length > 0) && (data[0] == content->byte) &&
        (memcmp(data, data + 1, length - 1) == 0)) {
        return length;
    }
    while ((at < length) && (data[at] == content->byte)) {
        ++at;
    }
    return at;
}

/* The kernels know no pattern with runs. */
static bool suits_kernels(const cts_memory_t *memory,
                          const cts_content_t *content)
{
    return (memory->gpu != NULL) && !cts_seed_has_runs(content->seed);
}

static void write_content(const cts_memory_t *memory, uint8_t *data,
                          size_t length, const cts_content_t *content)
{
    uint8_t *bounce;

    if (memory->host_access) {
        write_host(data, length, content, 0);
        return;
    }
    if (suits_kernels(memory, content) &&
        cts_gpu_fill(memory->gpu, data, length, content)) {
        return;
    }
    bounce = cts_alloc(CTS_MIN(length, BOUNCE_SIZE));
    for (size_t done = 0; done < length; done += BOUNCE_SIZE) {
        size_t chunk = CTS_MIN(length - done, BOUNCE_SIZE);

        write_host(bounce, chunk, content, done);
        memory->copy(data + done, bounce, chunk);
    }
    free(bounce);
}

static size_t scan_content(const cts_memory_t *memory, const uint8_t *data,
                           size_t length, const cts_content_t *content)
{
    size_t done = 0, chunk = 0, good = 0;
    uint8_t *bounce;

    if (memory->host_access) {
        return scan_host(data, length, content, 0);
    }
    if (suits_kernels(memory, content) &&
        cts_gpu_scan(memory->gpu, data, length, content, &done)) {
        return done;
    }
    bounce = cts_alloc(CTS_MIN(length, BOUNCE_SIZE));
    for (; (done < length) && (good == chunk); done += good) {
        chunk = CTS_MIN(length - done, BOUNCE_SIZE);
        memory->copy(bounce, data + done, chunk);
        good = scan_host(bounce, chunk, content, done);
    }
    free(bounce);
    return done;
}

void cts_memory_set(const cts_memory_t *memory, void *data, size_t length,
                    uint8_t byte)
{
    write_content(memory, data, length, &(cts_content_t){.byte = byte});
}

void cts_memory_fill(const cts_memory_t *memory, void *data, size_t length,
                     uint64_t seed, size_t position)
{
    write_content(memory, data, length,
                  &(cts_content_t){true, 0, seed, position});
}

size_t cts_memory_scan(const cts_memory_t *memory, const void *data,
                       size_t length, uint64_t seed, size_t position)
{
    return scan_content(memory, data, length,
                        &(cts_content_t){true, 0, seed, position});
}

size_t cts_memory_scan_byte(const cts_memory_t *memory, const void *data,
                            size_t length, uint8_t byte)
{
    return scan_content(memory, data, length, &(cts_content_t){.byte = byte});
}

bool cts_is_poison(const void *data, size_t size)
{
    return cts_memory_scan_byte(&cts_host_memory, data, size, CTS_POISON) ==
           size;
}
