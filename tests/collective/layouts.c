/* The same collectives, with the ranks laid out in other ways. */
#include "workload.h"

#include <uct-cts/gpu.h>

static void each_collective(cts_t *t)
{
    bool full     = cts_instance(t)->full_tier;
    rounds_t plan = {.rounds     = full ? 8 : 1,
                     .groups     = 5,
                     .group_size = 2,
                     .bytes      = (full ? 64 : 4) * CTS_KIB};

    run_rounds(t, &plan, cts_seed(t));
}

#define LAYOUT_CASE(_name, _about, _flags, _needs, ...) \
    static void _name(cts_t *t) \
    { \
        each_collective(t); \
    } \
    static cts_layout_t _name##_layout(const cts_instance_t *instance) \
    { \
        cts_layout_t layout = {__VA_ARGS__}; \
\
        layout.ranks = CTS_MIN(layout.ranks, instance->max_ranks); \
        return layout; \
    } \
    WORKLOAD_CASE(_name, .about = (_about), .rules = "COLL-03 COLL-01", \
                  .each = CTS_EACH_MEMORY, .flags = (_flags), \
                  .layout = _name##_layout, .needs.also = (_needs))

/* A transport between devices, such as GPUs, may reach only other processes. */
CTS_NEED("own-process", "may not reach another iface of its own process",
         !cts_resource_is_gpu(resource) || resource->in_process);

LAYOUT_CASE(one_rank, "A lone rank is its own result.", CTS_FULL_TIER,
            "protocol", 1, 1);
LAYOUT_CASE(two_ranks, "Two ranks, a process each.", CTS_FULL_TIER, "protocol",
            2, 1);
LAYOUT_CASE(one_thread, "Five ranks in two processes, each with one thread.", 0,
            "own-process protocol", 5, 3);
LAYOUT_CASE(thread_each, "Four ranks in two processes, a thread each.",
            CTS_NEEDS_PEER, "own-process protocol", 4, 2, true);
LAYOUT_CASE(device_each, "The ranks take the transport's devices in turn.",
            CTS_ALL_DEVICES, "second-device protocol",
            CTS_MAX(instance->devices, 3), 1);

static void many_ranks(cts_t *t)
{
    static const cts_collective_t calls[] = {CTS_ALL_TO_ALL, CTS_ALL_REDUCE};
    bool full                             = cts_instance(t)->full_tier;
    rounds_t plan                         = {.rounds      = full ? 8 : 1,
                                             .groups      = full ? CTS_COLLECTIVE_LAST : 2,
                                             .group_size  = 1,
                                             .bytes       = CTS_KIB * cts_ranks(t),
                                             .collectives = full ? NULL : calls};

    run_rounds(t, &plan, cts_seed(t));
}

/* Past 8 and 16 endpoints, where small tables grow; in full, to the limit. */
static cts_layout_t many_ranks_layout(const cts_instance_t *instance)
{
    return (cts_layout_t){instance->full_tier ? instance->max_ranks : 18, 1};
}

WORKLOAD_CASE(many_ranks,
              .about = "Many ranks, a process each, all exchange with all.",
              .rules = "COLL-01", .flags = CTS_ANY_LAYOUT, .slow = 2,
              .layout = many_ranks_layout, .needs.also = "protocol");
