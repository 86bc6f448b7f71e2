/* The contract: put and get. */
#include <uct-cts/catalog.h>

CTS_RULES(
        rma,
        {.id      = "RMA-01",
         .level   = CTS_MUST,
         .text    = "`uct_ep_put_short` writes 0..`put.max_short` bytes; the "
                    "source is free on return.",
         .applies = "`PUT_SHORT`",
         .basis   = "doc: put.max_short; use: uct_p2p_rma_test"},
        {.id      = "RMA-02",
         .level   = CTS_MUST,
         .text    = "`uct_ep_put_bcopy` writes what the callback packed, up to "
                    "`put.max_bcopy`, and returns that length.",
         .applies = "`PUT_BCOPY`",
         .basis   = "doc: put.max_bcopy; use: uct_p2p_rma_test"},
        {.id      = "RMA-03",
         .level   = CTS_MUST,
         .text    = "`uct_ep_put_zcopy` gathers up to `put.max_iov` entries in "
                    "order, for totals within `put.min_zcopy..max_zcopy`.",
         .applies = "`PUT_ZCOPY`",
         .basis   = "doc: uct_ep_put_zcopy"},
        {.id      = "RMA-04",
         .level   = CTS_MUST,
         .text    = "`uct_ep_get_short` has filled the buffer, up to "
                    "`get.max_short`, when it returns `OK`.",
         .applies = "`GET_SHORT`",
         .basis   = "doc: get.max_short; use: uct_p2p_rma_test"},
        {.id      = "RMA-05",
         .level   = CTS_MUST,
         .text    = "`uct_ep_get_bcopy` hands the remote bytes, up to "
                    "`get.max_bcopy`, to the unpack callback before it completes.",
         .applies = "`GET_BCOPY`",
         .basis   = "doc: uct_unpack_callback_t; use: uct_p2p_rma_test"},
        {.id    = "RMA-06",
         .level = CTS_MUST,
         .text = "`uct_ep_get_zcopy` scatters into up to `get.max_iov` entries "
                 "in order, for totals within `get.min_zcopy..max_zcopy`, "
                 "before it completes.",
         .applies = "`GET_ZCOPY`",
         .basis   = "doc: uct_ep_get_zcopy"},
        {.id      = "RMA-07",
         .level   = CTS_MUST,
         .text    = "No byte outside the destination range changes, and the "
                    "source never does.",
         .applies = "any `PUT_*`, `GET_*`",
         .basis   = "use: any RMA consumer"},
        {.id      = "RMA-08",
         .level   = CTS_MUST,
         .text    = "Any offset in a region works, down to its first and last "
                    "byte, at any alignment.",
         .applies = "any `PUT_*`, `GET_*`",
         .basis   = "use: uct_p2p_mix_test"},
        {.id    = "RMA-09",
         .level = CTS_MUST,
         .text  = "An operation with no entries, or entries of zero length or "
                  "count, moves nothing and completes.",
         .applies = "`*_ZCOPY`, `min_zcopy` 0",
         .basis   = "doc: `iovcnt`, uct_iov_t"},
        {.id      = "RMA-10",
         .level   = CTS_SHOULD,
         .text    = "An entry with `count > 1` moves `count` blocks spaced "
                    "`stride` apart, unless the call refuses it.",
         .applies = "`*_ZCOPY`",
         .basis   = "doc: uct_iov_t; no transport of UCX reads the stride, and "
                    "UCP passes a count of 1"},
        {.id      = "RMA-11",
         .level   = CTS_MUST,
         .text    = "Without `NEED_MEMH` a NULL handle is accepted; without "
                    "`NEED_RKEY` the key is ignored.",
         .applies = "MD lacks the flag",
         .basis   = "doc: UCT_MD_FLAG_NEED_MEMH, UCT_MD_FLAG_NEED_RKEY"},
        {.id      = "RMA-12",
         .level   = CTS_MUST,
         .text    = "Memory allowed only remote put, only get or only atomics "
                    "serves those operations; each type that the MD can access, "
                    "allocate or register can be transferred.",
         .applies = "any `PUT_*`, `GET_*`",
         .basis   = "doc: uct_md_mem_flags, access_mem_types"},
        {.id    = "RMA-13",
         .level = CTS_MUST,
         .text  = "An AM sent after a put on the same endpoint finds the put's "
                  "bytes in place.",
         .applies = "`PUT_AM_ORDER` (only 1.22 has it)",
         .basis   = "doc: UCT_IFACE_FLAG_PUT_AM_ORDER"},
        {.id      = "RMA-14",
         .level   = CTS_MUST,
         .text    = "A long random mix of all supported operations keeps every "
                    "result right.",
         .applies = "always",
         .basis   = "use: uct_p2p_mix_test"},
        {.id    = "RMA-15",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text  = "A put or get that finds no free send buffer is refused with "
                  "`NO_RESOURCE` and moves nothing; it succeeds after enough "
                  "progress.",
         .applies = "any `PUT_*`, `GET_*`",
         .basis   = "use: UCP queues an operation on `NO_RESOURCE`, and fails "
                    "the request on any other error; no header names the status"},
        {.id      = "RMA-16",
         .level   = CTS_MUST,
         .text    = "Each operation reaches the peer of its own endpoint, also "
                    "while several peers send to each other.",
         .applies = "always",
         .basis   = "doc: uct_ep_create; use: any job of more than two "
                    "processes"});
