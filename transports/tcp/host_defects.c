/* Known defects of tcp on a host that is less than perfect. */
#include <uct-cts/catalog.h>

/* clang-format off */
CTS_DEFECTS(tcp_host,
        {.id = "tcp-private-network-reachable",
         .summary = "A network that each host has for itself, with the same "
                    "addresses, is called reachable. The connection then goes "
                    "to the own host.",
         .evidence = "uct_tcp_iface_is_reachable_v2 asks only for a route, "
                     "and does not notice that the peer's address is its own.",
         .harm = CTS_CRASHES,
         .when = "hosts have a private network, as for virtual machines",
         .remedy = "Name the real devices in UCX_NET_DEVICES.",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/network/each_device/private_subnet",
         .rule = "HOST-02", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "trial=*guest0* call=uct_ep_create status=UNREACHABLE",
         .intermittent = true},

        {.id = "tcp-private-link-reachable",
         .summary = "A link-local device that leads only to the host's own "
                    "controller is called reachable from another host.",
         .evidence = "uct_tcp_iface_is_reachable_v2 treats a link-local "
                     "address like any other; openucx/ucx#11504.",
         .harm = CTS_CRASHES,
         .when = "hosts have a link to their management controller",
         .remedy = "Name the real devices in UCX_NET_DEVICES.",
         .until = "1.21", .seen_on = "1.12.1 to 1.20.1",
         .cases = "tcp/*/network/each_device/private_link",
         .rule = "HOST-02", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "trial=*usb0* call=uct_ep_create status=UNREACHABLE",
         .intermittent = true},

        {.id = "tcp-bridge-offered",
         .summary = "A bridge for containers, such as docker0, is offered and "
                    "called reachable from another host.",
         .evidence = "uct_tcp_query_devices lists each active device; 1.16 "
                     "leaves out bridges.",
         .harm = CTS_CRASHES,
         .when = "hosts run Docker",
         .remedy = "Name the real devices in UCX_NET_DEVICES.",
         .until = "1.15", .seen_on = "1.12.1 to 1.15.0",
         .cases = "tcp/*/network/each_device/bridge",
         .rule = "HOST-02", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "trial=*docker0* call=uct_ep_create status=UNREACHABLE",
         .intermittent = true},

        {.id = "tcp-accept-error-closes-port",
         .summary = "After one failed accept(), no peer can connect to the "
                    "iface any more, and nothing tells its owner.",
         .evidence = "uct_tcp_iface_connect_handler closes the listening "
                     "socket on any error.",
         .harm = CTS_HANGS,
         .when = "no descriptor is free while a peer connects",
         .remedy = "Raise `ulimit -n`.",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/syscall/fails*",
         .rule = "HOST-07", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "trial=*:accept:* step=recover status=UNREACHABLE",
         .intermittent = true},
        {.id = "tcp-accept-error-closes-port",
         .cases = "tcp/*/shortage/runs_short/descriptors*",
         .rule = "HOST-05", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "step=recover call=uct_ep_* status=UNREACHABLE",
         .intermittent = true},
        {.id = "tcp-accept-error-closes-port",
         .cases = "tcp/*/syscall/fails/to_ep",
         .rule = "HOST-07", .status = CTS_TIMEOUT,
         .finding = "await-ep-flush",
         .facts = "trial=*:accept:*",
         .intermittent = true},

        {.id = "tcp-create-gives-doomed-endpoint",
         .summary = "If the peer resets a new connection and refuses the "
                    "next, uct_ep_create gives OK, and the next progress "
                    "frees the endpoint.",
         .evidence = "The second attempt runs inside uct_tcp_ep_connect "
                     "before that marks the endpoint as the user's, so "
                     "uct_tcp_ep_set_failed takes it for an internal one.",
         .harm = CTS_CRASHES,
         .when = "a peer closes its port while a connection is made",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/syscall/fails* "
                  "tcp/*/shortage/runs_short/descriptors*",
         .rule = "HOST-05 HOST-07", .status = CTS_CRASH, .finding = "signal",
         .facts = "trial=@(*:accept:*|connect:target:*) step=connect "
                  "signal=SIGSEGV",
         .intermittent = true},
        {.id = "tcp-create-gives-doomed-endpoint",
         .cases = "tcp/*/syscall/fails* "
                  "tcp/*/shortage/runs_short/descriptors*",
         .rule = "HOST-05 HOST-07", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGABRT assertion=!*CTX_TYPE_TX*",
         .intermittent = true},

        {.id = "tcp-epoll-error-aborts",
         .summary = "If the kernel cannot watch one more socket, the process "
                    "aborts.",
         .evidence = "uct_tcp_ep_mod_events calls ucs_fatal.",
         .harm = CTS_CRASHES,
         .when = "fs.epoll.max_user_watches is used up",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/syscall/fails*",
         .rule = "HOST-07", .status = CTS_CRASH, .finding = "signal",
         .facts = "trial=*:epoll_ctl:* signal=SIGABRT "
                  "frame=uct_tcp_ep_mod_events",
         .intermittent = true},

        {.id = "tcp-greeting-sent-in-parts",
         .summary = "If send() takes only a part of the greeting, the "
                    "connection hangs, fails or aborts.",
         .evidence = "ucs_socket_do_io_b sends the rest from the start of the "
                     "buffer again.",
         .harm = CTS_HANGS,
         .when = "the kernel is short of socket memory while a connection is "
                 "made",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/syscall/falls_short*",
         .rule = "HOST-12", .status = CTS_TIMEOUT,
         .finding = "await-ep-flush await-wake-up await-completion",
         .facts = "trial=*:send:1:partial",
         .intermittent = true},
        {.id = "tcp-greeting-sent-in-parts",
         .cases = "tcp/*/syscall/falls_short*",
         .rule = "HOST-12", .status = CTS_FAIL,
         .finding = "healthy-peer-error",
         .facts = "trial=*:send:1:partial",
         .intermittent = true},
        {.id = "tcp-greeting-sent-in-parts",
         .cases = "tcp/*/syscall/falls_short*",
         .rule = "HOST-12", .status = CTS_CRASH, .finding = "signal",
         .facts = "trial=*:send:1:partial signal=SIGABRT",
         .intermittent = true},

        {.id = "tcp-extreme-settings",
         .summary = "An iface or a connection manager opens with a setting "
                    "that lets no connection work.",
         .evidence = "Nothing checks MAX_POLL, MAX_CONN_RETRIES or the growth "
                     "of the pools. KEEPCNT and SYN_CNT reach the kernel only "
                     "in uct_ep_create.",
         .harm = CTS_HANGS,
         .setting = "MAX_POLL MAX_CONN_RETRIES KEEPCNT SYN_CNT RX_BUFS_GROW "
                    "TX_BUFS_GROW",
         .remedy = "Leave these at their defaults.",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/config/each_extreme*",
         .rule = "CFG-11", .status = CTS_TIMEOUT,
         .finding = "await-ep-flush await-wake-up",
         .facts = "trial=@(MAX_POLL=0|?X_BUFS_GROW=4294967295)",
         .intermittent = true},
        {.id = "tcp-extreme-settings",
         .cases = "tcp/*/config/each_extreme*",
         .rule = "CFG-11", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "trial=@(KEEPCNT=*|SYN_CNT=*|MAX_CONN_RETRIES=0) "
                  "call=uct_ep_create",
         .intermittent = true},

        {.id = "tcp-cm-notify-not-resumed",
         .summary = "If send() does not take the whole notification at once, "
                    "the server never gets it.",
         .evidence = "uct_tcp_sockcm_ep_send_skip_event skips a client that "
                     "has sent its private data.",
         .harm = CTS_HANGS,
         .when = "the kernel is short of socket memory while a connection is "
                 "made",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/syscall/falls_short_sockaddr",
         .rule = "HOST-12", .status = CTS_TIMEOUT,
         .finding = "await-conn-event",
         .facts = "trial=initiator:send:2:* event=connected",
         .intermittent = true},

        {.id = "tcp-cm-resolve-error-lost",
         .summary = "If the name of the device cannot be found, the client "
                    "gets no callback.",
         .evidence = "uct_tcp_sockcm_ep_invoke_error_cb reports through "
                     "uct_tcp_sockcm_ep_resolve, which looks for the name "
                     "again and gives up if that fails.",
         .harm = CTS_HANGS,
         .when = "a client runs out of descriptors or memory while it "
                 "connects",
         .remedy = "Raise `ulimit -n`.",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/shortage/runs_short_sockaddr/*",
         .rule = "HOST-05", .status = CTS_TIMEOUT,
         .finding = "await-conn-event",
         .facts = "trial=connect:initiator:* event=resolved",
         .intermittent = true},

        {.id = "tcp-cm-failed-accept-aborts",
         .summary = "After the listener could not watch a new connection, "
                    "uct_cm_close uses a freed endpoint, and a build with "
                    "assertions aborts.",
         .evidence = "uct_tcp_listener_conn_req_handler deletes the endpoint, "
                     "but leaves it on the manager's list.",
         .harm = CTS_CRASHES,
         .when = "epoll_ctl fails at a server",
         .until = "1.13", .seen_on = "1.12.1, 1.13.1",
         .cases = "tcp/*/syscall/*fails_sockaddr",
         .rule = "HOST-07 HOST-08", .status = CTS_CRASH, .finding = "signal",
         .facts = "step=close assertion=*CONN_REQ_CB_INVOKED*",
         .intermittent = true},

        {.id = "tcp-syn-count-overruns",
         .summary = "After uct_config_modify of SYN_CNT, the iface does not "
                    "open.",
         .evidence = "The key has a type of 8 bytes, but the field syn_cnt "
                     "has 4. The rest lands in TX_MAX_BUFS, which later "
                     "releases keep apart by padding.",
         .harm = CTS_COSMETIC,
         .setting = "SYN_CNT",
         .until = "1.13", .seen_on = "1.12.1, 1.13.1",
         .cases = "tcp/*/config/socket_options/syn_count",
         .rule = "ERR-15 IFACE-01", .status = CTS_FAIL,
         .finding = "ucx-log wrong-status",
         .intermittent = true},

        {.id = "tcp-ack-lost-without-buffer",
         .summary = "If the target has no memory for the acknowledgment of a "
                    "put, the put never completes.",
         .evidence = "uct_tcp_ep_post_put_ack notes that it owes the answer, "
                     "but nothing asks for the write event from which it "
                     "would be sent.",
         .harm = CTS_HANGS,
         .when = "a target runs out of memory",
         .seen_on = "1.13.1, 1.22.0",
         .cases = "tcp/*/shortage/runs_short/address_space*",
         .rule = "HOST-05", .status = CTS_TIMEOUT,
         .finding = "await-completion await-ep-flush",
         .facts = "trial=*:target:* step=@(traffic|recover)",
         .intermittent = true},

        {.id = "tcp-greeting-error-dropped",
         .summary = "If send() fails on the greeting with anything but a "
                    "reset, the connection never forms, and neither side is "
                    "told.",
         .evidence = "uct_tcp_cm_conn_complete takes the error for handled, "
                     "but uct_tcp_ep_handle_io_err has only logged it.",
         .harm = CTS_HANGS,
         .when = "the kernel is short of socket memory while a connection is "
                 "made",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/syscall/fails*",
         .rule = "HOST-07", .status = CTS_TIMEOUT,
         .finding = "await-ep-flush",
         .facts = "trial=*:send:1:ENOBUFS step=connect",
         .intermittent = true});
