/* The contract: UCP works over the transport. */
#include <uct-cts/catalog.h>

CTS_RULES(
        ucp,
        {.id    = "UCP-01",
         .level = CTS_MUST,
         .text  = "UCP creates a context and a worker that have this transport "
                  "and device alone, and packs the worker's address.",
         .applies = "any iface",
         .basis   = "use: ucp_worker_create opens the iface, asks for its "
                    "performance estimates, and packs its addresses"},
        {.id    = "UCP-02",
         .level = CTS_MUST,
         .text  = "UCP selects the transport for an endpoint that is made from "
                  "a worker's address. With active messages it needs `AM_BCOPY` "
                  "with at least 64 bytes, `CB_SYNC`, `PENDING`, and a "
                  "reachable peer. Without them it carries the data of a "
                  "rendezvous, or copies GPU memory.",
         .applies = "any `AM_*`, `PUT_ZCOPY` or `GET_ZCOPY`",
         .basis   = "use: ucp_wireup_select_lanes"},
        {.id      = "UCP-03",
         .level   = CTS_MUST,
         .text    = "UCP connects through a listener, and then sends over the "
                    "transport.",
         .applies = "any `AM_*`, between processes",
         .basis   = "use: ucp_cm_client_connect_cb, ucp_wireup_init_lanes"},
        {.id      = "UCP-04",
         .level   = CTS_MUST,
         .text    = "UCP's tagged messages arrive whole and in order, at each "
                    "length and in each protocol, contiguous or in an iov, and "
                    "whether or not their receives are posted.",
         .applies = "any `AM_*`, `PUT_ZCOPY` or `GET_ZCOPY`",
         .basis   = "doc: ucp_tag_send_nbx, ucp_tag_recv_nbx"},
        {.id    = "UCP-05",
         .level = CTS_MUST,
         .text  = "UCP's active messages arrive whole with their headers, and "
                  "the bytes of its streams arrive in order.",
         .applies = "any `AM_*` or `GET_ZCOPY`",
         .basis   = "doc: ucp_am_send_nbx, ucp_stream_send_nbx"},
        {.id    = "UCP-06",
         .level = CTS_MUST,
         .text  = "UCP's puts are in the target's memory once the endpoint is "
                  "flushed, and its gets bring that memory's bytes. Neither "
                  "writes any other byte.",
         .applies = "any `AM_*`, `PUT_*` or `GET_*`",
         .basis   = "doc: ucp_put_nbx, ucp_get_nbx, ucp_ep_flush_nbx"},
        {.id    = "UCP-07",
         .level = CTS_MUST,
         .text  = "Each atomic operation of UCP has left the right value once "
                  "the worker is flushed, and fetches the value from before.",
         .applies = "any `AM_*`",
         .basis   = "doc: ucp_atomic_op_nbx, ucp_worker_flush_nbx"},
        {.id    = "UCP-08",
         .level = CTS_MUST,
         .text = "A put after `ucp_worker_fence` does not take effect before a "
                 "put that came before the fence.",
         .applies = "any `AM_*`",
         .basis   = "doc: ucp_worker_fence"},
        {.id      = "UCP-09",
         .level   = CTS_MUST,
         .text    = "After `ucp_worker_arm`, an arriving message makes the "
                    "worker's descriptor readable.",
         .applies = "any `AM_*`, with `EVENT_RECV` and `EVENT_SEND_COMP`",
         .basis   = "doc: ucp_worker_arm"},
        {.id      = "UCP-10",
         .level   = CTS_MUST,
         .text    = "Closing a UCP endpoint delivers what was sent on it. The "
                    "worker and the context can then be destroyed.",
         .applies = "any `AM_*`",
         .basis   = "doc: ucp_ep_close_nbx"},
        {.id    = "UCP-11",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text  = "When the peer dies, UCP calls the endpoint's error handler "
                  "once, and each request in flight ends.",
         .applies = "any `AM_*`, with `ERRHANDLE_PEER_FAILURE`",
         .basis   = "doc: UCP_ERR_HANDLING_MODE_PEER"},
        {.id    = "UCP-12",
         .level = CTS_SHOULD,
         .text  = "The iface does not report `AM_DUP`. UCP selects it all the "
                  "same, and takes each duplicate for a new message.",
         .applies = "any `AM_*`",
         .basis   = "use: ucp_wireup_select_lanes never reads the flag"},
        {.id    = "UCP-13",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text = "Closing a UCP endpoint by force ends each request in flight, "
                 "though the peer has stalled.",
         .applies = "any `AM_*`, with `ERRHANDLE_PEER_FAILURE`",
         .basis   = "doc: UCP_EP_CLOSE_FLAG_FORCE"});
