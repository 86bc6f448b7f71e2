/*
 * The data of one UCP operation, in guarded buffers, and the lengths at which
 * UCP changes its protocol.
 */
#ifndef TESTS_UCP_PAYLOAD_H
#define TESTS_UCP_PAYLOAD_H

#include "app.h"

#define PAYLOAD_PARTS 4

/* Where the cases that force a protocol have UCP switch to it. */
#define PAYLOAD_THRESHOLD      1000
#define PAYLOAD_THRESHOLD_TEXT "1000"

/* Zeros, with a length and a seed, describe a contiguous payload. */
typedef struct payload {
    size_t length;
    uint64_t seed;
    bool is_iov;
    cts_buffer_t *parts[PAYLOAD_PARTS];
    ucp_dt_iov_t iov[PAYLOAD_PARTS];
} payload_t;

/* Each allocates the buffers. A source holds the pattern of the seed. */
void payload_make_source(cts_t *t, payload_t *payload,
                         const cts_memory_t *memory);
void payload_make_destination(cts_t *t, payload_t *payload,
                              const cts_memory_t *memory);

/* The `buffer`, `count` and `param` of a ucp_..._nbx() call. */
void *payload_buffer(payload_t *payload);
size_t payload_count(const payload_t *payload);
ucp_request_param_t payload_params(const payload_t *payload);

/* Checks that the buffers hold the pattern and that their guards are whole, and
 * frees them. */
void payload_check_and_free(payload_t *payload);

/* Gives the current context the facts `size` and `datatype`. */
void payload_set_facts(const payload_t *payload);

/* A long payload and UCP's header may not fit the 16 bits in which some
 * transports keep a length. Cases finish the short ones first. */
typedef enum payload_size {
    PAYLOAD_SHORT,
    PAYLOAD_LONG
} payload_size_t;

/* The lengths of that size on both sides of each limit that the transport has
 * for these operations, and of each power of two, as an array for free(). */
size_t *payload_lengths(cts_t *t, uint64_t ops, payload_size_t size,
                        size_t *count);

#endif
