/* Faults in uct_iface_estimate_perf(). The first three need no uct_v2.h. */
#include "fault.h"

#include <math.h>
#include <stddef.h>

#ifdef FAULT_V2_OR_UCP

static ucs_status_t open_without_slot(uct_md_h md, uct_worker_h worker,
                                      const uct_iface_params_t *params,
                                      const uct_iface_config_t *config,
                                      uct_iface_h *iface)
{
    ucs_status_t status = next.iface_open(md, worker, params, config, iface);

    if (status == UCS_OK) {
        fault_internal_ops(*iface)[FAULT_SLOT_iface_estimate_perf] = NULL;
    }
    return status;
}

FAULT(estimate_slot_is_null, .rule = FAULT_V2_OR_UCP("V2-01", "UCP-01"),
      .on = "posix", .about = "The internal table has NULL for the estimate.",
      .hooks.iface_open = open_without_slot);

static ucs_status_t refuse(uct_iface_h iface, uct_perf_attr_t *attr)
{
    return UCS_ERR_UNSUPPORTED;
}

FAULT(estimate_is_refused, .rule = FAULT_V2_OR_UCP("V2-01", "UCP-02"),
      .on = "posix", .about = "Each estimate gives UNSUPPORTED.",
      .hooks.iface_estimate_perf = refuse);

/* The same in each release so far; a build with the header confirms them. */
#define BANDWIDTH_BIT    UCS_BIT(8)
#define BANDWIDTH_OFFSET 48

static ucs_status_t clear_bandwidth(uct_iface_h iface, uct_perf_attr_t *attr)
{
    ucs_status_t status = next.iface_estimate_perf(iface, attr);

    if (*(uint64_t *)attr & BANDWIDTH_BIT) {
        memset((char *)attr + BANDWIDTH_OFFSET, 0, sizeof(uct_ppn_bandwidth_t));
    }
    return status;
}

FAULT(estimate_has_zero_bandwidth, .rule = FAULT_V2_OR_UCP("V2-03", "UCP-02"),
      .on = "posix", .about = "Each estimate has a bandwidth of 0.",
      .hooks.iface_estimate_perf = clear_bandwidth);

#endif

#if FAULT_V2_SINCE(1, 12)

_Static_assert((BANDWIDTH_BIT == UCT_PERF_ATTR_FIELD_BANDWIDTH) &&
                       (BANDWIDTH_OFFSET ==
                        offsetof(uct_perf_attr_t, bandwidth)),
               "the bandwidth has moved in uct_perf_attr_t");

#define ASKS(_field) (attr->field_mask & UCT_PERF_ATTR_FIELD_##_field)

/* A fault that runs a statement on `attr` and `status` after each estimate.
 * `before` is what the caller passed. */
#define FAULT_ESTIMATE(_name, _condition, _statement, ...) \
    static ucs_status_t _name##_hook(uct_iface_h iface, uct_perf_attr_t *attr) \
    { \
        __attribute__((unused)) uct_perf_attr_t before = *attr; \
        ucs_status_t status = next.iface_estimate_perf(iface, attr); \
\
        if (_condition) { \
            _statement; \
        } \
        return status; \
    } \
    FAULT(_name, .hooks.iface_estimate_perf = _name##_hook, __VA_ARGS__)

FAULT_ESTIMATE(estimate_refuses_atomics,
               ASKS(OPERATION) && (attr->operation == UCT_EP_OP_ATOMIC_FETCH),
               status = UCS_ERR_UNSUPPORTED, .rule = "V2-01", .on = "self",
               .about = "The estimate of a fetching atomic gives UNSUPPORTED.");

FAULT_ESTIMATE(estimate_writes_unasked, !ASKS(RECV_OVERHEAD),
               attr->recv_overhead = 0, .rule = "V2-02", .on = "self",
               .about = "recv_overhead is written whatever the mask says.");

FAULT_ESTIMATE(estimate_writes_half, ASKS(LATENCY),
               attr->latency.m = before.latency.m, .rule = "V2-02",
               .on    = "self",
               .about = "Only the constant part of the latency is written.");

FAULT_ESTIMATE(estimate_is_infinite, ASKS(SEND_POST_OVERHEAD),
               attr->send_post_overhead = INFINITY, .rule = "V2-03",
               .on = "self", .about = "send_post_overhead is infinite.");

FAULT_ESTIMATE(estimate_is_in_nanoseconds, ASKS(SEND_PRE_OVERHEAD),
               attr->send_pre_overhead *= 1e9, .rule = "V2-04", .on = "self",
               .about = "send_pre_overhead is in nanoseconds.");

#endif

#if FAULT_V2_SINCE(1, 19)
FAULT_ESTIMATE(path_outruns_iface, ASKS(PATH_BANDWIDTH),
               attr->path_bandwidth.dedicated *= 2, .rule = "V2-03",
               .on    = "self",
               .about = "One path has twice the bandwidth of the iface.");
#endif

FAULT_IMPOSSIBLE(V2_29, .rule = "V2-29",
                 .about = "A stub iface belongs to no transport.");
