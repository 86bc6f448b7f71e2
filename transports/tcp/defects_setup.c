/* Known defects of opening a tcp iface. */
#include <uct-cts.h>

CTS_DEFECTS(tcp_setup,
            {.id       = "tcp-port-range-spins",
             .cases    = "tcp/*/iface/no_free_port",
             .rule     = "IFACE-19",
             .status   = CTS_TIMEOUT,
             .since    = "1.13.1",
             .message  = "gave up waiting for uct_iface_open to return",
             .summary  = "uct_iface_open never returns if all ports of "
                         "PORT_RANGE are taken.",
             .evidence = "uct_tcp_iface_server_init draws random ports of the "
                         "range for as long as binding gives BUSY."},
            {.id       = "tcp-port-range-ephemeral",
             .cases    = "tcp/*/port_range",
             .rule     = "IFACE-01 IFACE-19",
             .status   = CTS_FAIL,
             .until    = "1.13.0",
             .message  = "*uct_iface_open gave INVALID_PARAM*",
             .summary  = "A PORT_RANGE outside the kernel's ephemeral ports is "
                         "refused, although its ports are free.",
             .evidence = "uct_tcp_iface_set_port_range cuts it down to "
                         "ip_local_port_range; mended by commit 7fd951546d."},
            {.id           = "tcp-loopback-unreachable",
             .cases        = "tcp/lo/iface/addresses* tcp/lo/iface/reachable",
             .rule         = "IFACE-13",
             .status       = CTS_FAIL,
             .since        = "1.20.1",
             .until        = "1.20",
             .intermittent = true,
             .message      = "* unreachable",
             .summary      = "An iface on the loopback device calls each peer "
                             "unreachable, and itself too.",
             .evidence = "uct_tcp_iface_is_reachable_v2 takes the namespace id "
                         "in a loopback address for an IP address, and looks "
                         "for a route to it; fixed by openucx/ucx#11202."});
