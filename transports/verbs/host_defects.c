/* Known defects of the verbs transports under odd settings and shortages. */
#include <uct-cts/catalog.h>

/* clang-format off */
CTS_DEFECTS(verbs_host,
        {.id = "ib-pool-failure-never-ends",
         .summary = "If a pool of buffers cannot grow, the transport logs an "
                    "error and tries again for ever; no call fails.",
         .evidence = "The loops that post the first receives end only when "
                     "enough are posted, and a send without a buffer gives "
                     "NO_RESOURCE.",
         .harm = CTS_HANGS,
         .when = "memory runs out, or the settings allow no method or size "
                 "that can be allocated",
         .seen_on = "1.13.1 and 1.22.0 over verbs-sim, and Soft-RoCE",
         .cases = "@ib/*/shortage/runs_short* @ib/*/config/each_* "
                  "@ib/*/syscall/*fails*",
         .rule = "HOST-05 HOST-07 CFG-1[01]", .status = CTS_TIMEOUT,
         .finding = "endless-log",
         .intermittent = true},
        {.id = "ib-pool-failure-never-ends",
         .cases = "@ib/*/config/each_*",
         .rule = "CFG-1[01]", .status = CTS_TIMEOUT, .finding = "await-*",
         .facts = "trial=@(ALLOC=*|*_BUFS_GROW=*|*_MAX_BUFS=*|*_MAX_CHUNK_SIZE=*)",
         .intermittent = true},

        {.id = "ib-path-bits-divide-by-zero",
         .summary = "With path bits that the port does not have, connecting "
                    "divides by zero.",
         .evidence = "The iface opens with no path bits, and "
                     "uct_ib_iface_fill_ah_attr_from_gid_lid takes a "
                     "remainder by their count.",
         .harm = CTS_CRASHES,
         .setting = "LID_PATH_BITS",
         .seen_on = "1.22.0 over verbs-sim",
         .cases = "@ib/*/config/each_extreme*",
         .rule = "CFG-11", .status = CTS_CRASH, .finding = "signal",
         .facts = "trial=*LID_PATH_BITS=* signal=SIGFPE",
         .intermittent = true},

        {.id = "rcache-page-table-aborts",
         .summary = "Without memory for the page table of the registration "
                    "cache, the process aborts.",
         .evidence = "ucs_pgt_dir_alloc calls ucs_fatal.",
         .harm = CTS_CRASHES,
         .when = "address space runs out while memory is registered",
         .seen_on = "1.13.1 over verbs-sim",
         .cases = "@ib/*/shortage/runs_short*",
         .rule = "HOST-05", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGABRT "
                  "frame=@(uct_iface_mem_alloc|uct_md_mem_reg*|uct_ib_mem_rcache_reg)",
         .intermittent = true},

        {.id = "ib-failed-handler-leaks",
         .summary = "If the async thread cannot take the descriptor of a new "
                    "iface, descriptors are left open.",
         .evidence = "ucs_async_set_event_handler fails to remove the handler "
                     "that it could not add, and so never stops the thread.",
         .harm = CTS_LEAKS,
         .seen_on = "1.13.1 over verbs-sim, and Soft-RoCE",
         .cases = "@ib/*/syscall/fails*",
         .rule = "HOST-07", .status = CTS_FAIL, .finding = "leak",
         .facts = "trial=*:epoll_ctl:* leaked=@(file_descriptors|threads)",
         .intermittent = true},

        {.id = "srd-short-receive-queue-spins",
         .summary = "With RX_QUEUE_LEN under 4, uct_iface_open never returns.",
         .evidence = "A batch is a quarter of the queue, and the constructor "
                     "of uct_srd_iface_t posts batches for as long as one "
                     "fits.",
         .harm = CTS_HANGS,
         .setting = "RX_QUEUE_LEN RX_MAX_BATCH",
         .seen_on = "1.22.0 over verbs-sim",
         .cases = "srd/*/config/each_extreme*",
         .rule = "CFG-11", .status = CTS_TIMEOUT, .finding = "case-timeout",
         .facts = "trial=*RX_@(QUEUE_LEN|MAX_BATCH)=[0-3] step=open",
         .intermittent = true},

        {.id = "rc-empty-window",
         .summary = "An iface opens with FC_WND_SIZE=0, and then refuses each "
                    "flush and message.",
         .evidence = "An endpoint starts with that many credits, and only a "
                     "message can ask for more.",
         .harm = CTS_HANGS,
         .setting = "FC_WND_SIZE",
         .seen_on = "1.13.1 over verbs-sim",
         .cases = "@rc/*/config/each_extreme*",
         .rule = "CFG-11", .status = CTS_TIMEOUT, .finding = "await-*",
         .facts = "trial=*FC_WND_SIZE=0",
         .intermittent = true});
