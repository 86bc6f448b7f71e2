/* The contract between UCX and an RDMA device. */
#include <uct-cts/catalog.h>

CTS_RULES(verbs,
          {.id      = "VERBS-01",
           .level   = CTS_MUST,
           .text    = "Each active InfiniBand or RoCE port is listed with "
                      "`rc_verbs` and `ud_verbs`.",
           .applies = "the device has that type of queue pair",
           .basis = "use: UCP falls back to tcp in silence where they are not"},
          {.id    = "VERBS-02",
           .level = CTS_MUST,
           .text  = "A transport passes traffic on a port on which plain verbs "
                    "do.",
           .applies = "verbs transports",
           .basis   = "use: UCP trusts each listed resource"},
          {.id    = "VERBS-03",
           .level = CTS_MUST,
           .text  = "The advertised message sizes, iov counts, inline size and "
                    "MTU are within those of the device.",
           .applies = "verbs transports",
           .basis   = "doc: ibv_query_device, ibv_query_port, ibv_create_qp"},
          {.id      = "VERBS-04",
           .level   = CTS_MUST,
           .text    = "Atomic operations are advertised only if the device has "
                      "them, and `ATOMIC_CPU` only if they are atomic with the "
                      "processor's.",
           .applies = "verbs transports",
           .basis   = "doc: ibv_query_device_ex, UCT_IFACE_FLAG_ATOMIC_CPU"},
          {.id    = "VERBS-05",
           .level = CTS_SHOULD,
           .text = "A reliable transport offers the atomic operations that the "
                   "device has.",
           .applies = "`rc_*`, `dc_*`",
           .basis   = "use: UCP otherwise emulates them with active messages"});
