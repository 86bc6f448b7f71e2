/* uct_iface_estimate_perf(), by which UCP chooses lanes and protocols. */
#include "common.h"

#include <math.h>
#include <uct-cts/gpu.h>

#if CTS_V2_SINCE(1, 12)

/* Wide enough for a copy within a GPU, and too narrow for a wrong unit. */
#define FACTOR 1000.0

#if !CTS_V2_SINCE(1, 13)
#define UCT_PERF_ATTR_FIELD_REMOTE_SYS_DEVICE \
    UCT_PERF_ATTR_FIELD_REMOTE_SYS_DEIVCE
#endif

#define FIELD(_bit, _field) \
    V2_FIELD(uct_perf_attr_t, UCT_PERF_ATTR_FIELD_##_bit, _field)

static const v2_field_t outputs[] = {
        FIELD(SEND_PRE_OVERHEAD, send_pre_overhead),
        FIELD(SEND_POST_OVERHEAD, send_post_overhead),
        FIELD(RECV_OVERHEAD, recv_overhead),
        FIELD(BANDWIDTH, bandwidth),
        FIELD(LATENCY, latency),
#if CTS_V2_SINCE(1, 13)
        FIELD(MAX_INFLIGHT_EPS, max_inflight_eps),
#endif
#if CTS_V2_SINCE(1, 17)
        FIELD(FLAGS, flags),
#endif
#if CTS_V2_SINCE(1, 19)
        FIELD(PATH_BANDWIDTH, path_bandwidth),
#endif
        {0}};

typedef struct operation {
    const char *name;
    uct_ep_operation_t code; /* UCT_EP_OP_LAST: the call names none */
    uint64_t iface_flag;
    uint64_t ops;
} operation_t;

#define OPERATION(_name) \
    { \
#_name, UCT_EP_OP_##_name, UCT_IFACE_FLAG_##_name \
    }
#define TAG_OPERATION(_name) \
    { \
#_name, UCT_EP_OP_##_name, UCT_IFACE_FLAG_TAG_##_name \
    }

static const operation_t operations[] = {
        {"none", UCT_EP_OP_LAST},
        OPERATION(AM_SHORT),
        OPERATION(AM_BCOPY),
        OPERATION(AM_ZCOPY),
        OPERATION(PUT_SHORT),
        OPERATION(PUT_BCOPY),
        OPERATION(PUT_ZCOPY),
        OPERATION(GET_SHORT),
        OPERATION(GET_BCOPY),
        OPERATION(GET_ZCOPY),
        TAG_OPERATION(EAGER_SHORT),
        TAG_OPERATION(EAGER_BCOPY),
        TAG_OPERATION(EAGER_ZCOPY),
        TAG_OPERATION(RNDV_ZCOPY),
        {"ATOMIC_POST", UCT_EP_OP_ATOMIC_POST, 0, CTS_EACH_POST_ATOMIC},
        {"ATOMIC_FETCH", UCT_EP_OP_ATOMIC_FETCH, 0, CTS_EACH_FETCH_ATOMIC}};

typedef struct question {
    cts_t *t;
    const operation_t *operation;
} question_t;

static void set_inputs(void *arg, void *data)
{
    const question_t *q   = arg;
    uct_perf_attr_t *attr = data;

    if (q->operation->code == UCT_EP_OP_LAST) {
        return;
    }
    attr->field_mask |= UCT_PERF_ATTR_FIELD_OPERATION |
                        UCT_PERF_ATTR_FIELD_LOCAL_MEMORY_TYPE |
                        UCT_PERF_ATTR_FIELD_REMOTE_MEMORY_TYPE |
                        UCT_PERF_ATTR_FIELD_LOCAL_SYS_DEVICE |
                        UCT_PERF_ATTR_FIELD_REMOTE_SYS_DEVICE;
    attr->operation          = q->operation->code;
    attr->local_memory_type  = cts_instance(q->t)->local->type;
    attr->remote_memory_type = cts_instance(q->t)->remote->type;
    attr->local_sys_device   = UCS_SYS_DEVICE_ID_UNKNOWN;
    attr->remote_sys_device  = UCS_SYS_DEVICE_ID_UNKNOWN;
}

static ucs_status_t call(void *arg, void *attr)
{
    return uct_iface_estimate_perf(cts_entity(((question_t *)arg)->t)->iface,
                                   attr);
}

static void for_each_operation(cts_t *t, void (*check)(question_t *))
{
    const uct_iface_attr_t *attr = &cts_entity(t)->attr;
    uint64_t flags               = attr->cap.flags | cts_resource(t)->tag_flags;

    for (size_t i = 0; i < CTS_COUNT(operations); ++i) {
        const operation_t *operation = &operations[i];

        if ((operation->code == UCT_EP_OP_LAST) ||
            (flags & operation->iface_flag) ||
            (cts_op_first(attr, operation->ops) != CTS_OP_NONE)) {
            cts_context("operation %s", operation->name);
            cts_context_fact("operation", "%s", operation->name);
            check(&(question_t){t, operation});
        }
    }
}

static void check_fields(question_t *q)
{
    v2_check_fields(q->t, &(v2_query_t){"V2-02", "uct_iface_estimate_perf",
                                        sizeof(uct_perf_attr_t), outputs, call,
                                        set_inputs, q});
}

static void estimate_fields(cts_t *t)
{
    for_each_operation(t, check_fields);
}

static double figure(const char *name, double value)
{
    cts_check("V2-03", "estimate-range", isfinite(value) && (value >= 0),
              "%s is %g", cts_fact("field", "%s", name), value);
    return value;
}

#define FIGURE(_field) figure(#_field, attr._field)

static void check_scale(const char *name, double estimate, double attribute)
{
    cts_expect("V2-04", "estimate-scale",
               (estimate <= 0) || (attribute <= 0) ||
                       ((estimate < attribute * FACTOR) &&
                        (attribute < estimate * FACTOR)),
               "the %s is estimated at %g, but uct_iface_query reports %g",
               cts_fact("field", "%s", name), estimate, attribute);
}

static void check_values(question_t *q)
{
    const uct_iface_attr_t *iface = &cts_entity(q->t)->attr;
    uct_perf_attr_t attr = V2_POISONED(uct_perf_attr_t, v2_all_fields(outputs));
    double bandwidth, seconds;

    set_inputs(q, &attr);
    cts_set_rule("V2-01");
    cts_check_ok("V2-01",
                 uct_iface_estimate_perf(cts_entity(q->t)->iface, &attr));
    bandwidth = FIGURE(bandwidth.dedicated) + FIGURE(bandwidth.shared);
    seconds   = FIGURE(send_pre_overhead) + FIGURE(send_post_overhead) +
              FIGURE(recv_overhead) + FIGURE(latency.c) + FIGURE(latency.m);
#if CTS_V2_SINCE(1, 13)
    cts_expect("V2-03", "no-inflight-eps", attr.max_inflight_eps > 0,
               "max_inflight_eps is 0");
#endif
    if (q->operation->code == UCT_EP_OP_LAST) {
        return;
    }

    cts_check("V2-03", "no-bandwidth", bandwidth > 0, "the bandwidth is 0");
#if CTS_V2_SINCE(1, 19)
    double of_path =
            FIGURE(path_bandwidth.dedicated) + FIGURE(path_bandwidth.shared);

    cts_expect("V2-03", "path-bandwidth",
               (of_path > 0) && (of_path <= bandwidth),
               "one path has a bandwidth of %g, and the iface of %g", of_path,
               bandwidth);
#endif
    check_scale("bandwidth", bandwidth,
                iface->bandwidth.dedicated + iface->bandwidth.shared);
    check_scale("time", seconds,
                iface->latency.c + iface->latency.m + iface->overhead);
}

static void estimates(cts_t *t)
{
    for_each_operation(t, check_values);
}

#else
V2_LEFT_OUT(estimates);
V2_LEFT_OUT(estimate_fields);
#endif

CTS_NEED("estimable-memory", "UCP never asks a GPU to copy within host memory",
         !cts_resource_is_gpu(resource) ||
                 (instance->local->type != UCS_MEMORY_TYPE_HOST) ||
                 (instance->remote->type != UCS_MEMORY_TYPE_HOST));

CTS_CASE(estimates,
         .about = "Each supported operation has an estimate that UCP can "
                  "compute with, on the scale of the iface's attributes.",
         .rules = "V2-01 V2-03 V2-04", .setup = CTS_SETUP_IFACE, .ranks = 1,
         .each = CTS_EACH_MEMORY, .needs.also = "v2-header estimable-memory");

CTS_CASE(estimate_fields,
         .about = "An estimate writes the fields of its mask and no others, "
                  "for each operation.",
         .rules = "V2-02", .setup = CTS_SETUP_IFACE, .ranks = 1,
         .needs.also = "v2-header");
