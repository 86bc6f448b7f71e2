/*
 * Keeps cases that were written for the first release compiling. It replaces
 * the other headers, so a file includes either it or them.
 */
#ifndef UCT_CTS_COMPAT_H
#define UCT_CTS_COMPAT_H

#ifdef UCT_CTS_CHECK_H
#error "include either <uct-cts.h> or the headers under <uct-cts/>, not both"
#endif

#include <stddef.h>
#include <string.h>
#include <sys/socket.h>
#include <uct/api/uct.h>

/* Numbers, laid out as the structs that took their place. */
#define CTS_COMPAT
#define CTS_EXACTLY(_number) ((_number) + 1)
#define CTS_RANK(_rank)      CTS_EXACTLY(_rank)
typedef size_t cts_choice_t;
typedef unsigned cts_rank_choice_t;
typedef enum cts_role {
    CTS_INITIATOR,
    CTS_TARGET
} cts_role_t;

/* While the headers are read, fields and tags have their first names. */
#define iovcnt            entries
#define resource_type     subject
#define op_type           family
#define in_process        loopback
#define protocol          carrier
#define legacy_message    message
#define defects_checked   hurry_checked
#define cts_resource_type cts_subject
#define cts_op_type       cts_family
#define cts_pair          cts_path

#include <uct-cts/catalog.h>
#include <uct-cts/collective.h>
#include <uct-cts/config.h>
#include <uct-cts/endpoint.h>
#include <uct-cts/flow.h>
#include <uct-cts/gpu.h>
#include <uct-cts/internal.h>
#include <uct-cts/pair.h>
#include <uct-cts/process.h>
#include <uct-cts/rail.h>
#include <uct-cts/ranks.h>
#include <uct-cts/region.h>
#include <uct-cts/sockaddr.h>
#include <uct-cts/steps.h>
#include <uct-cts/sweep.h>
#include <uct-cts/tag.h>

#undef iovcnt
#undef resource_type
#undef op_type
#undef in_process
#undef protocol
#undef legacy_message
#undef defects_checked
#undef cts_resource_type
#undef cts_op_type
#undef cts_pair

/* Renamed functions, types and constants. */
#define cts_tell              cts_oob_send
#define cts_hear              cts_oob_recv
#define cts_hear_idle         cts_oob_recv_idle
#define cts_try_hear          cts_oob_try_recv
#define cts_share             cts_bcast
#define CTS_NOTE_MAX          CTS_OOB_MAX
#define cts_blame             cts_set_rule
#define cts_linger            cts_progress_for
#define cts_ep_join           cts_ep_connect_to_ep
#define cts_hang_up           cts_conn_disconnect
#define cts_output            cts_guarded_alloc
#define cts_path_t            cts_pair_t
#define CTS_PATH_WINDOW       CTS_PING_WINDOW
#define cts_path_prepare      cts_pair_prepare
#define cts_path_connect      cts_pair_connect
#define cts_path_open         cts_pair_open
#define cts_path_disconnect   cts_pair_disconnect
#define cts_path_meet         cts_pair_barrier
#define cts_path_try          cts_ping_try_send
#define cts_path_send         cts_ping_send
#define cts_path_take         cts_ping_try_recv
#define cts_path_await        cts_ping_recv
#define cts_path_probe        cts_ping
#define cts_path_check        cts_pair_check
#define cts_path_check_memory cts_pair_check_memory
#define CTS_EACH_KIND         CTS_EACH_TYPICAL_OP
#define CTS_EACH_GPU_KIND     CTS_EACH_GPU_MEMORY
#define cts_carrier           cts_protocol
#define CTS_CARRIERS          CTS_PROTOCOLS
#define cts_start             cts_transfer_start
#define cts_try_start         cts_transfer_try_start
#define cts_run               cts_transfer_run
#define cts_prepare           cts_target_prepare
#define cts_await_effect      cts_target_await
#define cts_has_effect        cts_target_has
#define cts_flush             cts_transfer_flush
#define cts_play              cts_series_run
#define cts_subject_t         cts_resource_type_t
#define CTS_SUBJECT_IFACE     CTS_RESOURCE_IFACE
#define CTS_SUBJECT_CM        CTS_RESOURCE_CM
#define cts_family_t          cts_op_type_t
#define CTS_FAMILY_NONE       CTS_OP_TYPE_NONE
#define CTS_FAMILY_AM         CTS_AM
#define CTS_FAMILY_PUT        CTS_PUT
#define CTS_FAMILY_GET        CTS_GET
#define CTS_FAMILY_ATOMIC     CTS_ATOMIC

/* A descriptor may assign `.needs` whole, which would drop `.needs.also`. */
#undef CTS_TAG_CASE
#define CTS_TAG_CASE(_body, ...) \
    CTS_CASE(_body, .prepare = cts_tag_prepare, .unmet = cts_tag_unmet, \
             .flags = CTS_ANY_MODE, __VA_ARGS__)

/* Checks and waits without an id. */
#undef cts_fail
#undef cts_skip
#undef cts_check
#undef cts_expect
#undef cts_check_equal
#undef cts_check_name
#undef cts_await
#undef cts_await_idle
#undef CTS_CONDITION
#undef CTS_RULE
#define CTS_CONDITION   CTS_AT
#define CTS_RULE(_rule) (_rule)
#define cts_end(_status, _rule, ...) \
    cts_end_case(_status, _rule, NULL, __VA_ARGS__)
#define cts_record(_rule, ...) cts_add_finding(_rule, NULL, __VA_ARGS__)
#define cts_compare_numbers(_rule, ...) \
    cts_compare_values(_rule, NULL, __VA_ARGS__)
#define cts_fail(_rule, ...) CTS_AT(cts_end(CTS_FAIL, _rule, __VA_ARGS__))
#define cts_skip(...)        CTS_AT(cts_end(CTS_SKIP, NULL, __VA_ARGS__))
#define cts_check(_rule, _condition, ...) \
    (CTS_AT(_condition) ? (void)0 : cts_fail(_rule, __VA_ARGS__))
#define cts_expect(_rule, _condition, ...) \
    ((void)0, \
     CTS_AT(_condition) ? true : CTS_AT(cts_record(_rule, __VA_ARGS__)))
#define cts_check_equal(_rule, _found, _expected) \
    CTS_AT(cts_compare_numbers(_rule, #_found, _found, _expected))
#define cts_check_name(_rule, _array) \
    cts_check(_rule, \
              ((_array)[0] != '\0') && \
                      (memchr(_array, '\0', sizeof(_array)) != NULL), \
              #_array " is empty or not terminated")
#define cts_await(_rule, _what, _condition) \
    CTS_WAIT_UNTIL(_condition, .rule = (_rule), .what = (_what), \
                   .progress = true)
#define cts_await_idle(_rule, _what, _condition) \
    CTS_WAIT_UNTIL(_condition, .rule = (_rule), .what = (_what))

/* A series read `offset` as it now reads `remote_alignment`. */
static inline void cts_compat_series_add(cts_series_t *series,
                                         const cts_transfer_params_t *params)
{
    cts_transfer_params_t copy = *params;

    copy.remote_alignment = params->offset;
    copy.offset           = 0;
    (cts_series_add)(series, &copy);
}
#undef cts_series_add
#define cts_series_add(...) CTS_AT(cts_compat_series_add(__VA_ARGS__))

/* The pattern verbs: transfers of the instance's operation, at the offset that
 * cts_region_offset() gives. */
#define CTS_PATTERN_AT(_offset) \
    (&(cts_transfer_params_t){.region = region, \
                              .offset = (_offset), \
                              .length = length, \
                              .seed   = seed})
#define CTS_PATTERN_VERB(_name, _function) \
    static inline void _name(cts_t *t, cts_region_t *region, size_t length, \
                             uint64_t seed) \
    { \
        (_function)(t, \
                    CTS_PATTERN_AT(cts_region_offset(region, length, seed))); \
    }
CTS_PATTERN_VERB(cts_put_pattern, cts_transfer_start)
CTS_PATTERN_VERB(cts_get_pattern, cts_transfer_run)
CTS_PATTERN_VERB(cts_await_pattern, cts_target_await)

static inline void cts_place_pattern(cts_region_t *region, size_t length,
                                     uint64_t seed)
{
    cts_memory_fill(
            region->buffer->memory,
            cts_region_at(region, cts_region_offset(region, length, seed)),
            length, seed, 0);
}

static inline void cts_send_pattern(cts_t *t, size_t length, uint64_t seed)
{
    (cts_transfer_start)(
            t, &(cts_transfer_params_t){.length = length, .seed = seed});
}

static inline void cts_await_message(cts_t *t, size_t length, uint64_t seed)
{
    if (CTS_BIT(cts_op(t)) & CTS_EACH_AM_FORM) {
        (cts_target_await)(
                t, &(cts_transfer_params_t){.length = length, .seed = seed});
    } else {
        (cts_inbox_await)(cts_inbox(t), length, seed);
    }
}

#define cts_put_pattern(...)   CTS_AT(cts_put_pattern(__VA_ARGS__))
#define cts_get_pattern(...)   CTS_AT(cts_get_pattern(__VA_ARGS__))
#define cts_await_pattern(...) CTS_AT(cts_await_pattern(__VA_ARGS__))
#define cts_send_pattern(...)  CTS_AT(cts_send_pattern(__VA_ARGS__))
#define cts_await_message(...) CTS_AT(cts_await_message(__VA_ARGS__))

#endif
