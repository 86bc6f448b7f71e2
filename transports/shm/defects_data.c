/* Known defects of posix and sysv in moving data. self shares their atomics. */
#include <uct-cts.h>

#define DEBIAN_12_FETCH \
    .id = "debian12-fetch-bitwise", .rule = "AMO-03", .status = CTS_FAIL, \
    .build_ids = "3a16b6fd784e16e8791113e2c5d3e934eb595370", \
    .summary   = "In Debian 12's package, fetch-and and fetch-or leave the " \
                 "word unchanged, and fetch-xor clears it.", \
    .evidence  = "uct_sm_ep_atomic32_fetch and uct_sm_ep_atomic64_fetch are " \
                 "miscompiled: each compare-and-swap loop overwrites the " \
                 "operand's register with the word's former value, as " \
                 "`objdump --disassemble=uct_sm_ep_atomic64_fetch` shows. The " \
                 "source is right."

#define ON_SHARED_MEMORY(_case) \
    "self/*/" _case " posix/*/" _case " sysv/*/" _case " "

CTS_DEFECTS(
        shm_data,
        {DEBIAN_12_FETCH,
         .cases = ON_SHARED_MEMORY("atomic/values/fetch_and??")
                 ON_SHARED_MEMORY("atomic/values/fetch_or??"),
         .message = "the word was left unchanged: *",
         .breaks  = CTS_OPS(CTS_FETCH_AND32, CTS_FETCH_OR64)},
        {DEBIAN_12_FETCH,
         .cases   = ON_SHARED_MEMORY("atomic/values/fetch_xor??"),
         .message = "the word was cleared: *",
         .breaks  = CTS_OPS(CTS_FETCH_XOR32, CTS_FETCH_XOR64)},
        {.id           = "mm-length-16-bits",
         .cases        = "posix/*/large_segments sysv/*/large_segments",
         .rule         = "*",
         .status       = CTS_FAIL,
         .message      = "*a length was cut to 16 bits: *",
         .intermittent = true,
         .summary      = "With a SEG_SIZE or FIFO_ELEM_SIZE over 64 KiB, a "
                         "message of the advertised maximum arrives cut to its "
                         "length modulo 65536.",
         .evidence     = "uct_mm_ep_am_common_send stores the length in the 16 "
                         "bits of uct_mm_fifo_element_t.length, and "
                         "uct_mm_iface_query does not cap the limits."},
        {.id      = "mm-drops-without-descriptor",
         .cases   = "posix/*/am/all_descriptors_kept/short_queues "
                    "sysv/*/am/all_descriptors_kept/short_queues",
         .rule    = "AM-19",
         .status  = CTS_FAIL,
         .message = "* messages were lost, with 12 descriptors kept at most",
         .summary = "While the handler keeps all descriptors that RX_MAX_BUFS "
                    "allows, bcopy messages that were accepted are dropped.",
         .evidence =
                 "uct_mm_iface_process_recv returns without calling the "
                 "handler when the pool is empty, and uct_mm_iface_poll_fifo "
                 "moves past the message all the same."},
        {.id       = "mm-fifo-counter-wrap",
         .cases    = "posix/*/am/wrap sysv/*/am/wrap",
         .rule     = "AM-13",
         .status   = CTS_TIMEOUT,
         .until    = "1.18",
         .message  = "an idle endpoint sent into a full queue after 2^31 "
                     "messages: gave up waiting for all messages",
         .summary  = "After 2^31 messages to one iface, an endpoint that has "
                     "been idle sends into a full FIFO, and the FIFO is never "
                     "read again.",
         .evidence = "UCT_MM_EP_IS_ABLE_TO_SEND compares the head with the "
                     "endpoint's stale tail in 32 signed bits; "
                     "openucx/ucx#10477."});
