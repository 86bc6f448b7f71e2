/* Connection managers open, and their listeners take and free addresses. */
#include <uct-cts/process.h>
#include <uct-cts/sockaddr.h>

#include <limits.h>
#include <string.h>

static void query(cts_t *t)
{
    cts_entity_t *entity     = cts_entity(t);
    cts_listener_t *listener = cts_serve(t, NULL);
    uct_listener_attr_t listener_attr[2], poison;
    uct_cm_attr_t attr[2];

    memset(attr, CTS_POISON, sizeof(attr));
    memset(listener_attr, CTS_POISON, sizeof(listener_attr));
    memset(&poison, CTS_POISON, sizeof(poison));

    attr->field_mask = 0;
    cts_check_ok("CM-01", uct_cm_query(entity->cm, attr));
    cts_check("CM-01", "field-mask",
              attr[0].max_conn_priv == attr[1].max_conn_priv,
              "uct_cm_query wrote a field that was not asked for");
    attr->field_mask = UCT_CM_ATTR_FIELD_MAX_CONN_PRIV;
    cts_check_ok("CM-01", uct_cm_query(entity->cm, attr));
    cts_check("CM-01", "bad-max-priv", (ssize_t)attr->max_conn_priv > 0,
              "max_conn_priv is %zu", attr->max_conn_priv);
    cts_check_equal("CM-01", "query-differs", attr->max_conn_priv,
                    cts_resource(t)->max_conn_priv);
    cts_check("CM-01", "overrun", memcmp(&attr[1], &poison, sizeof(*attr)) == 0,
              "uct_cm_query wrote past its attributes");

    listener_attr->field_mask = 0;
    cts_check_ok("CM-02", uct_listener_query(listener->handle, listener_attr));
    cts_check("CM-02", "field-mask",
              listener_attr->sockaddr.ss_family == poison.sockaddr.ss_family,
              "uct_listener_query wrote a field that was not asked for");
    listener_attr->field_mask = UCT_LISTENER_ATTR_FIELD_SOCKADDR;
    cts_check_ok("CM-02", uct_listener_query(listener->handle, listener_attr));
    cts_sockaddr_check("CM-02", "the listener's address",
                       &listener_attr->sockaddr, &listener->address);
    cts_check("CM-02", "overrun",
              listener_attr[1].field_mask == poison.field_mask,
              "uct_listener_query wrote past its attributes");
}

CTS_CASE(query,
         .about = "A manager and a listener report what is asked, and no more.",
         .rules = "CM-01 CM-02", .resource_type = CTS_RESOURCE_CM, .ranks = 1,
         .setup = CTS_SETUP_IFACE, .each = CTS_EACH_IP_VERSION);

static void listen_on(cts_t *t)
{
    struct sockaddr_storage address = cts_sockaddr(t);
    cts_listener_params_t params    = {.address = &address};
    cts_listener_t *listener;

    if (cts_param_is(t, "wildcard")) {
        address = (struct sockaddr_storage){.ss_family = address.ss_family};
    } else if (cts_is(t, CTS_TARGET)) {
        /* A port that was free a moment ago. */
        listener = cts_listen(cts_entity(t), &params);
        address  = listener->address;
        cts_listener_close(listener);
    }
    listener = cts_serve(t, &params);
    cts_conn_disconnect(cts_handshake(t, listener, CTS_STAGE_ESTABLISHED, NULL),
                        cts_is(t, CTS_INITIATOR));
}

CTS_CASE(listen_on,
         .about = "A listener on a wildcard address, or on a given port, is "
                  "found there.",
         .rules = "CM-02 CM-03", .resource_type = CTS_RESOURCE_CM,
         .params = "wildcard given_port", .setup = CTS_SETUP_IFACE,
         .each = CTS_EACH_IP_VERSION);

static void port_in_use(cts_t *t)
{
    cts_entity_t *other             = cts_entity_open(cts_resource(t), NULL);
    cts_listener_t *first           = cts_serve(t, NULL);
    struct sockaddr_storage address = first->address;
    ucs_status_t status;
    cts_listener_params_t params = {.address = &address, .status = &status};

    cts_log_allow();
    cts_context("uct_listener_create on the same manager");
    cts_listen(cts_entity(t), &params);
    cts_check_status("CM-03", status, UCS_ERR_BUSY);
    cts_context("uct_listener_create on another manager");
    cts_listen(other, &params);
    cts_check_status("CM-03", status, UCS_ERR_BUSY);
    cts_log_forbid();

    cts_context("uct_listener_create after the listener was destroyed");
    cts_listener_close(first);
    cts_listen(other, &params);
    cts_check_ok("CM-03", status);
}

CTS_CASE(port_in_use,
         .about = "A port belongs to one listener, until that is destroyed.",
         .rules = "CM-03", .resource_type = CTS_RESOURCE_CM, .ranks = 1,
         .setup = CTS_SETUP_IFACE, .each = CTS_EACH_IP_VERSION);

static void no_request(uct_listener_h listener, void *arg,
                       const uct_cm_listener_conn_request_args_t *args)
{
    cts_fail("CM-04", "phantom-request",
             "a request came, although no client connected");
}

static void backlog(cts_t *t)
{
    static const int refused[] = {0, -1, INT_MIN}, taken[] = {1, INT_MAX};
    struct sockaddr_storage address = cts_sockaddr(t);
    uct_listener_params_t params    = {
               .field_mask = UCT_LISTENER_PARAM_FIELD_CONN_REQUEST_CB |
                             UCT_LISTENER_PARAM_FIELD_BACKLOG,
               .conn_request_cb = no_request};
    uct_listener_h handle;

    cts_log_allow();
    for (size_t i = 0; i < CTS_COUNT(refused); ++i) {
        params.backlog = refused[i];
        cts_check("CM-03", "bad-backlog",
                  uct_listener_create(cts_entity(t)->cm, (void *)&address,
                                      cts_sockaddr_size(&address), &params,
                                      &handle) < 0,
                  "a backlog of %d was taken", refused[i]);
    }
    cts_log_forbid();

    for (size_t i = 0; i < CTS_COUNT(taken); ++i) {
        cts_listener_t *listener =
                cts_serve(t, &(cts_listener_params_t){.backlog = taken[i]});

        cts_context("backlog %d", taken[i]);
        cts_conn_disconnect(
                cts_handshake(t, listener, CTS_STAGE_ESTABLISHED, NULL),
                cts_is(t, CTS_INITIATOR));
    }
}

CTS_CASE(backlog, .about = "Any positive backlog works, and no other is taken.",
         .rules = "CM-03", .resource_type = CTS_RESOURCE_CM,
         .setup = CTS_SETUP_IFACE);

static void several_listeners(cts_t *t)
{
    cts_listener_t *listeners[3];

    for (size_t i = 0; i < CTS_COUNT(listeners); ++i) {
        listeners[i] = cts_serve(t, NULL);
    }
    for (size_t i = 0; i < CTS_COUNT(listeners); ++i) {
        cts_conn_t *conn =
                cts_handshake(t, listeners[i], CTS_STAGE_ESTABLISHED, NULL);

        if (cts_is(t, CTS_TARGET)) {
            cts_check_equal("CM-04", "request-count", listeners[i]->requests,
                            1);
            cts_listener_close(listeners[i]);
        }
        cts_barrier(t);
        cts_async_drain(cts_entity(t));
        cts_check("CM-19", "ended-with-listener",
                  !cts_conn_has(conn, CTS_CONN_DISCONNECTED),
                  "a connection ended with the listener that it came from");
        cts_barrier(t);
        cts_conn_disconnect(conn, cts_is(t, CTS_TARGET));
    }
}

CTS_CASE(several_listeners,
         .about = "Each listener gets its own requests, and destroying it "
                  "leaves its connections and the other listeners alone.",
         .rules = "CM-04 CM-19", .resource_type = CTS_RESOURCE_CM,
         .setup = CTS_SETUP_IFACE);
