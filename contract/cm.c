/* The contract: connection manager. */
#include <uct-cts/catalog.h>

CTS_RULES(
        cm,
        {.id    = "CM-01",
         .level = CTS_MUST,
         .text  = "`uct_cm_open` and `uct_cm_close` work; `uct_cm_query` gives "
                  "a positive `max_conn_priv`, and writes only what is asked "
                  "for.",
         .applies = "`COMPONENT_FLAG_CM`",
         .basis   = "doc: uct_cm_open, uct_cm_query"},
        {.id      = "CM-02",
         .level   = CTS_MUST,
         .text    = "`uct_listener_create` binds a given or wildcard address; "
                    "`uct_listener_query` returns it, with the chosen port if 0 "
                    "was asked.",
         .applies = "`COMPONENT_FLAG_CM`",
         .basis   = "doc: uct_listener_create, uct_listener_query"},
        {.id      = "CM-03",
         .level   = CTS_MUST,
         .text    = "A port in use gives `BUSY`, and is free after "
                    "`uct_listener_destroy`; a backlog that is not positive is "
                    "refused.",
         .applies = "`COMPONENT_FLAG_CM`",
         .basis   = "use: upstream retries ports on `BUSY`; doc: "
                    "uct_listener_params.backlog"},
        {.id      = "CM-04",
         .level   = CTS_MUST,
         .text    = "The client's resolve callback reports `OK` and a device "
                    "name; `uct_ep_connect` then raises one request at the "
                    "server, with listener argument, device name, client address "
                    "and remote data.",
         .applies = "`COMPONENT_FLAG_CM`",
         .basis   = "doc: uct_cm_ep_resolve_callback_t, uct_ep_connect, "
                    "uct_cm_listener_conn_request_args_t"},
        {.id    = "CM-05",
         .level = CTS_MUST,
         .text = "Private data of 0..`max_conn_priv` bytes arrives intact both "
                 "ways, given directly or by pack callback; more is an error.",
         .applies = "`COMPONENT_FLAG_CM`",
         .basis   = "doc: uct_ep_connect_params, uct_ep_params"},
        {.id      = "CM-06",
         .level   = CTS_MUST,
         .text    = "Accepting with `uct_ep_create` gives the client's connect "
                    "callback `OK`; `uct_cm_client_ep_conn_notify` then gives the "
                    "server's notify callback `OK`; each runs once with its "
                    "`user_data`.",
         .applies = "`COMPONENT_FLAG_CM`",
         .basis   = "doc: UCT_CLIENT_SERVER"},
        {.id      = "CM-07",
         .level   = CTS_MUST,
         .text    = "`uct_listener_reject` gives the client `REJECTED` and no "
                    "disconnect callback. A failing server pack callback gives it "
                    "an error.",
         .applies = "`COMPONENT_FLAG_CM`",
         .basis   = "doc: uct_listener_reject, UCT_CLIENT_SERVER"},
        {.id    = "CM-08",
         .level = CTS_MUST,
         .text = "A request can be accepted or rejected after its callback has "
                 "returned, on another CM, or after the client has gone.",
         .applies = "`COMPONENT_FLAG_CM`",
         .basis   = "use: UCP defers requests; test_uct_sockaddr delay cases"},
        {.id    = "CM-09",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text  = "With no listener or no route, the client gets an error from "
                  "the call, the resolve callback or the connect callback.",
         .applies = "`COMPONENT_FLAG_CM`",
         .basis   = "doc: resolve and connect `status`"},
        {.id    = "CM-10",
         .level = CTS_MUST,
         .text = "`uct_ep_disconnect` triggers the peer's disconnect callback, "
                 "and its reply triggers ours, once each, whichever side "
                 "starts.",
         .applies = "`COMPONENT_FLAG_CM`",
         .basis   = "doc: uct_ep_disconnect"},
        {.id      = "CM-11",
         .level   = CTS_MUST,
         .text    = "Disconnect gives `BUSY` before the connection is up, "
                    "`INPROGRESS` when repeated before the reply, and "
                    "`NOT_CONNECTED` after it.",
         .applies = "`COMPONENT_FLAG_CM`",
         .basis   = "doc: uct_ep_disconnect"},
        {.id    = "CM-12",
         .level = CTS_MUST,
         .text  = "Destroying a connected endpoint calls none of its callbacks "
                  "afterwards; the peer gets its disconnect callback.",
         .applies = "`COMPONENT_FLAG_CM`",
         .basis   = "doc: UCT_CLIENT_SERVER; use: cm_open_listen_kill_server"},
        {.id    = "CM-13",
         .level = CTS_MUST,
         .text  = "`local_sockaddr` becomes the client address that the server "
                  "sees.",
         .applies = "`COMPONENT_FLAG_CM`, 1.13+",
         .basis   = "doc: uct_ep_params.local_sockaddr"},
        {.id      = "CM-14",
         .level   = CTS_MUST,
         .text    = "Many connections can be opened and closed at once; "
                    "`uct_listener_destroy` waits for a running request callback.",
         .applies = "`COMPONENT_FLAG_CM`",
         .basis =
                 "use: test_uct_sockaddr_stress and the concurrent close case"},
        {.id    = "CM-15",
         .level = CTS_MUST,
         .text  = "The older iface route listens on `listen_sockaddr`, carries "
                  "up to the iface's `max_conn_priv`, and answers with "
                  "`uct_iface_accept` or `uct_iface_reject`.",
         .applies = "`CONNECT_TO_SOCKADDR`",
         .basis   = "doc: uct_iface_accept, uct_iface_reject",
         .no_case = "No transport of UCX 1.12 or later has this flag, and such "
                    "an iface is not among the resources that a memory domain "
                    "lists."},
        {.id      = "CM-16",
         .level   = CTS_SHOULD,
         .text    = "A failed resolve reports `UNREACHABLE`; a peer that goes "
                    "away during set-up, `CONNECTION_RESET`.",
         .applies = "`COMPONENT_FLAG_CM`",
         .basis   = "doc: the `status` of the resolve, connect and notify "
                    "callbacks, where any other code means a local error; a "
                    "closed port is not named"},
        {.id      = "CM-17",
         .level   = CTS_MUST,
         .text    = "If a side destroys its endpoint or dies at any stage, the "
                    "other gets an error or its disconnect callback, and can "
                    "connect again.",
         .applies = "`COMPONENT_FLAG_CM`",
         .basis = "doc: the `status` of the connect and notify callbacks; use: "
                  "UCP detects dead peers so"},
        {.id      = "CM-18",
         .level   = CTS_MUST,
         .text    = "Managers, listeners and connections leave no descriptor, "
                    "thread or memory behind, however they end.",
         .applies = "`COMPONENT_FLAG_CM`",
         .basis   = "doc: uct_cm_close, uct_listener_destroy, uct_ep_destroy"},
        {.id    = "CM-19",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text = "A destroyed listener gets no callback; clients whose request "
                 "has not come yet get an error, and its connections stay up.",
         .applies = "`COMPONENT_FLAG_CM`",
         .basis   = "doc: uct_listener_destroy"},
        {.id      = "CM-20",
         .level   = CTS_MUST,
         .text    = "A client whose resolve or pack callback fails makes no "
                    "request.",
         .applies = "`COMPONENT_FLAG_CM`",
         .basis   = "doc: uct_cm_ep_resolve_callback_t, "
                    "uct_cm_ep_priv_data_pack_callback_t"},
        {.id      = "CM-21",
         .level   = CTS_MUST,
         .text    = "An accept or a rejection reaches the client although the "
                    "listener is destroyed right after it. Destroying a listener "
                    "answers nothing: the program must first answer each request "
                    "that it was given.",
         .applies = "`COMPONENT_FLAG_CM`",
         .basis   = "doc: UCT_CLIENT_SERVER; use: UCP rejects what is left "
                    "before it destroys a listener"},
        {.id    = "CM-22",
         .level = CTS_SHOULD,
         .text  = "A failing server pack callback gives the client `REJECTED`.",
         .applies = "`COMPONENT_FLAG_CM`",
         .basis   = "doc: UCT_CLIENT_SERVER; UCP sets no pack callback"},
        {.id      = "CM-23",
         .level   = CTS_MUST,
         .text    = "An endpoint without `CB_FLAG_ASYNC` is refused, or its "
                    "callbacks run only from progress.",
         .applies = "`COMPONENT_FLAG_CM`",
         .basis   = "doc: uct_cb_flags"});
