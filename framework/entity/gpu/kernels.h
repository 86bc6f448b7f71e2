/*
 * What the module with the kernels exports. C, HIP and CUDA all read this file.
 */
#ifndef CTS_KERNELS_H
#define CTS_KERNELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What a range should hold: one byte throughout, or a pattern. */
typedef struct cts_content {
    bool is_pattern;
    uint8_t byte;
    uint64_t seed;
    size_t position;
} cts_content_t;

/* Each adds a kernel to the stream, and gives NULL or the runtime's error. */
typedef struct cts_kernels {
    const char *(*fill)(void *stream, void *data, size_t length,
                        const cts_content_t *content);

    /* Sets a word of device memory to the offset of the first other byte, or to
     * UINT64_MAX. */
    const char *(*scan)(void *stream, const void *data, size_t length,
                        const cts_content_t *content, uint64_t *first_other);
} cts_kernels_t;

#define CTS_KERNELS_SYMBOL "cts_kernels"

#endif
