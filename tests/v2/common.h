/*
 * What the cases of the v2 API share. Each case is defined in every build, so
 * that all list the same names; only its body depends on the header.
 */
#ifndef CTS_TESTS_V2_COMMON_H
#define CTS_TESTS_V2_COMMON_H

#include <string.h>
#include <uct-cts/pair.h>
#include <uct-cts/process.h>
#include <uct-cts/v2.h>

#define RMA_OPS (CTS_EACH_PUT_FORM | CTS_EACH_GET_FORM)

/* The body of a case whose needs this build cannot meet. */
#define V2_LEFT_OUT(_body) \
    static void _body(cts_t *t) \
    { \
        cts_broken("the case lacks a need for its function of uct_v2.h"); \
    } \
    _Static_assert(true, "takes the caller's semicolon")

/* Parameters that hold poison in each field that the case does not set. */
#define V2_POISONED(_type, _mask) \
    ({ \
        _type params_; \
        memset(&params_, CTS_POISON, sizeof(params_)); \
        params_.field_mask = (_mask); \
        params_; \
    })

typedef struct v2_field {
    const char *name;
    uint64_t bit;
    size_t offset;
    size_t size;
    size_t least; /* The bytes that must be written, if not all */
} v2_field_t;

#define V2_FIELD(_type, _bit, _field, ...) \
    { \
#_field, _bit, offsetof(_type, _field), sizeof(((_type *)0)->_field), \
                __VA_ARGS__ \
    }

/* A function that fills a structure, whose first member is its field mask. */
typedef struct v2_query {
    const char *rule;
    const char *function;
    size_t size;
    const v2_field_t *fields; /* Ends with a NULL name */
    ucs_status_t (*call)(void *arg, void *attr);
    void (*set_inputs)(void *arg, void *attr); /* May be NULL */
    void *arg;
} v2_query_t;

/* Asks for no field, for each alone and for all, and checks which bytes are
 * written. */
void v2_check_fields(cts_t *t, const v2_query_t *query);

/* The mask that names each of the fields. */
uint64_t v2_all_fields(const v2_field_t *fields);

/* A copy that ends at an inaccessible page wherever the suite allocates the
 * entity's buffers itself, or NULL if the length is 0. */
const void *v2_fenced_copy(cts_t *t, const void *data, size_t length);

/* Sends the address to the peer, and gives the peer's. */
cts_address_t v2_swap_address(cts_t *t, cts_address_t own);

/* One checked put or get of each form, from rank 0 to that part of the target's
 * region. Both ranks call it. */
void v2_check_access(cts_t *t, cts_region_t *region, size_t offset,
                     size_t length);

#if CTS_V2_SINCE(1, 13)
/* uct_md_mkey_pack_v2() for a part of a buffer, into `size` guarded bytes. */
cts_key_t v2_pack_key(cts_t *t, const cts_buffer_t *buffer, size_t offset,
                      const uct_md_mkey_pack_params_t *params, size_t size);
#endif

#endif
