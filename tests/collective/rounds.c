/* Several collectives at once, and what a job does with them over time. */
#include "workload.h"

static unsigned round_count(const cts_t *t)
{
    return cts_instance(t)->full_tier ? 24 : 2;
}

static size_t buffer_bytes(const cts_t *t)
{
    return (cts_instance(t)->full_tier ? 256 : 12) * CTS_KIB;
}

static cts_layout_t layout(const cts_instance_t *instance)
{
    return (cts_layout_t){instance->full_tier ? 7 : 3, 1};
}

static void combined(cts_t *t)
{
    static const cts_collective_t calls[] = {CTS_ALL_GATHER, CTS_ALL_REDUCE,
                                             CTS_BROADCAST, CTS_REDUCE,
                                             CTS_REDUCE_SCATTER};
    rounds_t plan                         = {.rounds      = round_count(t),
                                             .groups      = 1,
                                             .group_size  = CTS_COUNT(calls),
                                             .bytes       = 4 * buffer_bytes(t),
                                             .collectives = calls};

    run_rounds(t, &plan, cts_seed(t));
}

WORKLOAD_CASE(combined,
              .about = "Five collectives are all issued before any is waited "
                       "for, and each gives its own result.",
              .rules = "COLL-02 COLL-01", .each = CTS_EACH_MEMORY,
              .flags = CTS_ANY_LAYOUT, .layout = layout,
              .needs.also = "protocol");

static void nonblocking(cts_t *t)
{
    rounds_t plan = {.rounds      = round_count(t),
                     .groups      = 2,
                     .group_size  = 5,
                     .bytes       = buffer_bytes(t) / 2,
                     .nonblocking = true,
                     .lazy        = true};

    run_rounds(t, &plan, cts_seed(t));
}

WORKLOAD_CASE(nonblocking,
              .about = "Groups of collectives are issued while the ranks are "
                       "still connecting, and finish in any order.",
              .rules = "COLL-05 COLL-02", .each = CTS_EACH_MEMORY,
              .flags = CTS_ANY_LAYOUT | CTS_CONNECTS, .layout = layout,
              .needs.also = "protocol");

static void connect_repeatedly(cts_t *t)
{
    rounds_t plan = {.rounds     = round_count(t),
                     .groups     = 3,
                     .group_size = 2,
                     .bytes      = buffer_bytes(t) / 2};

    for (unsigned life = 0; life < (cts_instance(t)->full_tier ? 5 : 2);
         ++life) {
        run_rounds(t, &plan, cts_mix(cts_seed(t), life));
    }
}

static void new_ifaces(cts_t *t)
{
    connect_repeatedly(t);
}

WORKLOAD_CASE(new_ifaces,
              .about = "Buffers and connections serve rounds of several "
                       "groups; then all is closed and made again.",
              .rules = "COLL-04", .each = CTS_EACH_MEMORY,
              .flags = CTS_ANY_LAYOUT, .layout = layout,
              .needs.also = "protocol");

static void new_endpoints(cts_t *t)
{
    connect_repeatedly(t);
}

CTS_CASE(new_endpoints,
         .about = "Endpoints and keys serve rounds of several groups; then new "
                  "ones are made on the same ifaces.",
         .rules = "COLL-04", .each = CTS_EACH_MEMORY, .params = CTS_PROTOCOLS,
         .setup = CTS_SETUP_IFACE, .flags = CTS_ANY_LAYOUT | CTS_CONNECTS,
         .layout = layout, .needs.also = "protocol");
