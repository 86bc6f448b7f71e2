/* Known defects of posix and sysv on a host that is less than perfect. */
#include <uct-cts/catalog.h>

/* clang-format off */
CTS_DEFECTS(shm_host,
        {.id = "shm-reachable-without-access",
         .summary = "A peer in another user namespace, of another user, or "
                    "with its own /dev/shm is called reachable, but its "
                    "memory cannot be attached.",
         .evidence = "uct_sm_iface_is_reachable compares only the host and "
                     "its namespaces. From 1.16, uct_posix_is_reachable opens "
                     "the peer's file, and uct_cma_iface_is_reachable_v2 "
                     "tries a read.",
         .harm = CTS_CRASHES,
         .when = "ranks on one host run in separate rootless containers, or "
                 "as different users",
         .until = "1.15", .seen_on = "1.12.1 to 1.15.0",
         .cases = "posix/*/boundary/namespaces/user "
                  "posix/*/boundary/namespaces/mount/* "
                  "posix/*/boundary/other_user/*",
         .rule = "HOST-01", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "call=uct_rkey_unpack* status=SHMEM_SEGMENT",
         .intermittent = true},
        {.id = "shm-reachable-without-access",
         .cases = "cma/*/boundary/namespaces/user "
                  "cma/*/boundary/other_user/*",
         .rule = "HOST-01", .status = CTS_FAIL,
         .finding = "healthy-peer-error",
         .facts = "status=CONNECTION_RESET",
         .intermittent = true},

        {.id = "sysv-reachable-other-user",
         .summary = "A peer of another user is called reachable, but its "
                    "memory cannot be attached.",
         .evidence = "sysv has no test of its own, so "
                     "uct_mm_iface_is_reachable_v2 compares only the host and "
                     "the IPC namespace.",
         .harm = CTS_CRASHES,
         .when = "ranks on one host run as different users",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "sysv/*/boundary/other_user/*",
         .rule = "HOST-01", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "call=uct_rkey_unpack* status=SHMEM_SEGMENT",
         .intermittent = true},

        {.id = "mm-wake-up-across-networks",
         .summary = "A receiver in another network namespace is never woken "
                    "up.",
         .evidence = "uct_mm_ep_signal_remote sends to an abstract Unix "
                     "socket, whose name exists only in the receiver's "
                     "network namespace, and ignores ECONNREFUSED.",
         .harm = CTS_HANGS,
         .when = "containers share memory but not a network, and a rank "
                 "sleeps on events",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "@mm/*/boundary/namespaces/network*",
         .rule = "HOST-01", .status = CTS_TIMEOUT, .finding = "await-wake-up",
         .intermittent = true},

        {.id = "mm-private-descriptors",
         .summary = "If /dev/shm is full, or ALLOC lacks `md`, uct_iface_open "
                    "crashes.",
         .evidence = "The pool of descriptors falls back to private memory, "
                     "which has no handle. uct_mm_iface_recv_desc_init reads "
                     "the segment from that NULL handle.",
         .harm = CTS_CRASHES,
         .when = "/dev/shm fills up after the transports were listed",
         .remedy = "Give /dev/shm more room.",
         .since = "1.19", .seen_on = "1.12.1, 1.19.1 to 1.22.0",
         .cases = "@mm/*/shortage/runs_short/shm_files @mm/*/config/each_*",
         .rule = "HOST-05 CFG-1[01]", .status = CTS_CRASH,
         .finding = "signal",
         .facts = "step=open signal=SIGSEGV "
                  "frame=@(uct_mm_iface_*|uct_iface_mp_*|uct_iface_open)",
         .intermittent = true},
        {.id = "mm-private-descriptors",
         .cases = "@mm/*/shortage/runs_short/shm_files @mm/*/config/each_*",
         .rule = "HOST-05 CFG-10", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGABRT assertion=mem.memh_!=*",
         .intermittent = true},
        {.id = "mm-private-descriptors", .since = "1.12", .until = "1.12",
         .cases = "@mm/*/shortage/runs_short/shm_files @mm/*/config/each_*",
         .rule = "HOST-05 CFG-1[01]", .status = CTS_CRASH,
         .finding = "signal",
         .facts = "signal=SIGABRT assertion=mem.memh_!=*",
         .intermittent = true},

        {.id = "posix-offered-without-room",
         .summary = "With a small /dev/shm, posix is offered but cannot open.",
         .evidence = "uct_posix_md_query does not look at the size of "
                     "/dev/shm; 1.14 adds SHM_MIN_SIZE.",
         .harm = CTS_CRASHES,
         .when = "/dev/shm has less than about 5 MiB",
         .remedy = "Give /dev/shm more room.",
         .until = "1.13", .seen_on = "1.12.1, 1.13.1",
         .cases = "posix/*/shortage/offered_opens",
         .rule = "HOST-06", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "call=uct_iface_open",
         .intermittent = true},

        {.id = "mm-failed-attach-jams-fifo",
         .summary = "After one bcopy message has failed, the receiver gets no "
                    "message from anyone any more.",
         .evidence = "uct_mm_ep_am_common_send takes an element of the FIFO, "
                     "and returns without filling it if "
                     "uct_mm_ep_get_remote_seg fails.",
         .harm = CTS_HANGS,
         .when = "a sender runs out of descriptors or address space",
         .remedy = "Raise `ulimit -n` or `-v`.",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "@mm/*/shortage/runs_short* @mm/*/syscall/*fails*",
         .rule = "HOST-05 HOST-07 HOST-08", .status = CTS_TIMEOUT,
         .finding = "await-arrival",
         .facts = "trial=?(traffic:)initiator:* step=recover",
         .intermittent = true},

        {.id = "mm-failed-connect-leaks",
         .cases = "@mm/*/syscall/fails*",
         .rule = "HOST-07", .status = CTS_FAIL, .finding = "leak",
         .facts = "trial=initiator:@(open|mmap|shmat):* blocks=3",
         .intermittent = true},

        {.id = "mm-extreme-settings",
         .summary = "An iface opens with FIFO_MAX_POLL=0 or a huge "
                    "RX_BUFS_GROW, and then aborts or cannot receive.",
         .evidence = "The constructor of uct_mm_iface_t checks neither. "
                     "uct_mm_iface_recv_desc_init only logs that a segment is "
                     "too long.",
         .harm = CTS_CRASHES,
         .setting = "FIFO_MAX_POLL RX_BUFS_GROW",
         .remedy = "Leave these at their defaults.",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "@mm/*/config/each_extreme",
         .rule = "CFG-11", .status = CTS_CRASH, .finding = "signal",
         .facts = "trial=*FIFO_MAX_POLL=0 assertion=*fifo_poll_count*",
         .intermittent = true},
        {.id = "mm-extreme-settings",
         .cases = "@mm/*/config/each_extreme",
         .rule = "CFG-11", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "trial=*RX_BUFS_GROW=4294967295 status=SHMEM_SEGMENT",
         .intermittent = true},

        {.id = "posix-named-files-unreachable",
         .summary = "In a container with its own process ids, USE_PROC_LINK=n "
                    "makes each peer unreachable, and the own iface too.",
         .evidence = "Only a segment that is reached through /proc carries "
                     "its PID namespace, and uct_posix_is_reachable refuses "
                     "any other outside the host's namespace.",
         .harm = CTS_COSMETIC,
         .setting = "USE_PROC_LINK",
         .when = "a job has its own PID namespace",
         .remedy = "Leave UCX_POSIX_USE_PROC_LINK at y.",
         .seen_on = "1.13.1, 1.22.0",
         .cases = "posix/*/iface/addresses/named_files "
                  "posix/*/iface/addresses/own_folder",
         .rule = "IFACE-13", .status = CTS_FAIL,
         .finding = "self-unreachable",
         .intermittent = true},
        {.id = "posix-named-files-unreachable",
         .cases = "posix/*/ucp/by_address/named_files "
                  "posix/*/ucp/by_address/own_folder",
         .rule = "UCP-02", .status = CTS_FAIL, .finding = "not-selected",
         .intermittent = true});
