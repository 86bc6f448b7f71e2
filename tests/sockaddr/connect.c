/* The steps of a connection that the server accepts. */
#include <uct-cts/endpoint.h>
#include <uct-cts/sockaddr.h>

#include <stdlib.h>
#include <string.h>

/* Checks that the event has not happened, after giving it time to. */
static void expect_no_event(cts_t *t, const char *rule, const cts_conn_t *conn,
                            cts_conn_event_t event, const char *what)
{
    cts_barrier(t);
    cts_progress_for(0.001);
    cts_async_drain(cts_entity(t));
    cts_check(rule, "source-address",
              (conn == NULL) || !cts_conn_has(conn, event), "%s", what);
    cts_barrier(t);
}

static void step_by_step(cts_t *t)
{
    struct sockaddr_storage client = cts_sockaddr(t);
    cts_listener_t *listener       = cts_serve(t, NULL);
    cts_conn_t *conn = cts_handshake(t, listener, CTS_STAGE_RESOLVED, NULL);
    bool is_client   = cts_is(t, CTS_INITIATOR);

    cts_bcast(t, CTS_INITIATOR, &client, sizeof(client));
    expect_no_event(t, "CM-06", conn, CTS_CONN_CONNECTED,
                    "the connect callback ran before uct_ep_connect");
    cts_check_equal("CM-04", "request-count", listener->requests, 0);
    cts_barrier(t);
    if (is_client) {
        cts_check_ok("CM-04", cts_conn_connect(conn));
    } else {
        conn = cts_listener_next(listener);
        cts_sockaddr_check("CM-04", "the client's address", &conn->client,
                           &client);
    }
    expect_no_event(t, "CM-06", conn, CTS_CONN_CONNECTED,
                    "the connect callback ran before the server accepted");

    if (is_client) {
        cts_check_ok("CM-06", cts_conn_await(conn, CTS_CONN_CONNECTED));
    } else {
        cts_conn_accept(conn, cts_entity(t), NULL);
    }
    expect_no_event(t, "CM-06", is_client ? NULL : conn, CTS_CONN_CONNECTED,
                    "the notify callback ran before the client notified");

    if (is_client) {
        cts_check_ok("CM-06", uct_cm_client_ep_conn_notify(conn->ep));
    } else {
        cts_check_ok("CM-06", cts_conn_await(conn, CTS_CONN_CONNECTED));
    }
    expect_no_event(t, "CM-10", conn, CTS_CONN_DISCONNECTED,
                    "the disconnect callback ran before anyone disconnected");
    cts_check_equal("CM-04", "request-count", listener->requests,
                    is_client ? 0 : 1);
    cts_conn_disconnect(conn, is_client);
}

CTS_CASE(step_by_step,
         .about = "Each callback runs once, after the step that causes it and "
                  "not before.",
         .rules = "CM-06 CM-04 CM-08 CM-10", .resource_type = CTS_RESOURCE_CM,
         .setup = CTS_SETUP_IFACE, .each = CTS_EACH_IP_VERSION);

static bool domain_lists(uct_component_h component, const char *domain,
                         const char *device)
{
    uct_tl_resource_desc_t *resources;
    uct_md_config_t *config;
    bool found = false;
    unsigned count;
    uct_md_h md;

    cts_check_ok("CFG-01", uct_md_config_read(component, NULL, NULL, &config));
    if (uct_md_open(component, domain, config, &md) == UCS_OK) {
        cts_check_ok("ENUM-06",
                     uct_md_query_tl_resources(md, &resources, &count));
        while ((count > 0) && !found) {
            found = strcmp(resources[--count].dev_name, device) == 0;
        }
        uct_release_tl_resource_list(resources);
        uct_md_close(md);
    }
    uct_config_release(config);
    return found;
}

static bool component_lists(uct_component_h component, const char *device)
{
    uct_component_attr_t attr = {
            .field_mask = UCT_COMPONENT_ATTR_FIELD_MD_RESOURCE_COUNT};
    bool found = false;

    cts_check_ok("ENUM-04", uct_component_query(component, &attr));
    attr.field_mask |= UCT_COMPONENT_ATTR_FIELD_MD_RESOURCES;
    attr.md_resources =
            cts_alloc(attr.md_resource_count * sizeof(*attr.md_resources));
    cts_check_ok("ENUM-04", uct_component_query(component, &attr));
    for (unsigned i = 0; (i < attr.md_resource_count) && !found; ++i) {
        found = domain_lists(component, attr.md_resources[i].md_name, device);
    }
    free(attr.md_resources);
    return found;
}

static void device_name(cts_t *t)
{
    cts_conn_params_t params = {.by_callback = cts_param_is(t, "pack")};
    cts_conn_t *conn         = cts_handshake(t, cts_serve(t, NULL),
                                             CTS_STAGE_ESTABLISHED, &params);
    bool found = component_lists(cts_entity(t)->component, conn->device);
    uct_component_h *components;
    unsigned count;

    cts_check_ok("ENUM-01", uct_query_components(&components, &count));
    while ((count > 0) && !found) {
        --count;
        found = !cts_component_is_avoided(components[count]) &&
                component_lists(components[count], conn->device);
    }
    uct_release_component_list(components);
    cts_check("CM-04", "unknown-device", found,
              "no memory domain lists the device '%s'", conn->device);
}

CTS_CASE(device_name,
         .about = "The device that a callback names is one that a memory "
                  "domain lists.",
         .rules = "CM-04", .flags = CTS_ALL_COMPONENTS,
         .resource_type = CTS_RESOURCE_CM, .params = "resolve pack",
         .setup = CTS_SETUP_IFACE);

static void source_address(cts_t *t)
{
    struct sockaddr_storage source = cts_sockaddr(t);
    cts_listener_t *listener       = cts_serve(t, NULL);
    cts_conn_params_t params       = {0};
    cts_conn_t *conn;

    if (cts_is(t, CTS_INITIATOR)) {
        cts_listener_t *finder;

        if (cts_param_is(t, "given_port")) {
            finder = cts_listen(cts_entity(t),
                                &(cts_listener_params_t){.address = &source});
            source = finder->address;
            cts_listener_close(finder);
        }
        params.source = &source;
    }
    cts_bcast(t, CTS_INITIATOR, &source, sizeof(source));
    conn = cts_handshake(t, listener, CTS_STAGE_ESTABLISHED, &params);
    if (cts_is(t, CTS_TARGET)) {
        cts_sockaddr_check("CM-13", "the client's address", &conn->client,
                           &source);
    }
    cts_conn_disconnect(conn, cts_is(t, CTS_TARGET));
}

CTS_CASE(source_address,
         .about = "The server sees the address that the client has chosen.",
         .rules = "CM-13", .resource_type = CTS_RESOURCE_CM,
         .params = "any_port given_port", .setup = CTS_SETUP_IFACE,
         .each = CTS_EACH_IP_VERSION);

static CTS_PER_JOB cts_conn_t *_Atomic accepted;

static void answer_at_once(cts_conn_t *conn, cts_conn_event_t event)
{
    bool is_client = conn->client.ss_family == 0;

    if (event == CTS_CONN_REQUESTED) {
        cts_conn_accept(conn, conn->entity,
                        &(cts_conn_params_t){.hook = answer_at_once});
        accepted = conn;
    } else if ((event == CTS_CONN_CONNECTED) && is_client) {
        cts_check_ok("CM-06", uct_cm_client_ep_conn_notify(conn->ep));
    } else if (event ==
               (is_client ? CTS_CONN_DISCONNECTED : CTS_CONN_CONNECTED)) {
        cts_check_ok("CM-10", uct_ep_disconnect(conn->ep, 0));
    }
}

static void inside_callbacks(cts_t *t)
{
    cts_listener_t *listener =
            cts_serve(t, &(cts_listener_params_t){.hook = answer_at_once});
    cts_conn_t *conn;

    if (cts_is(t, CTS_INITIATOR)) {
        conn = cts_conn_open(cts_entity(t), &listener->address,
                             &(cts_conn_params_t){.by_callback = true,
                                                  .hook = answer_at_once});
    } else {
        cts_await("CM-04", "await-conn-request", "a connection request",
                  (conn = accepted) != NULL);
    }
    cts_check_ok("CM-06", cts_conn_await(conn, CTS_CONN_CONNECTED));
    cts_set_rule("CM-10");
    cts_conn_await(conn, CTS_CONN_DISCONNECTED);
}

CTS_CASE(inside_callbacks,
         .about = "Accept, notify and disconnect can be called from the "
                  "callback of the step before.",
         .rules = "CM-06 CM-10", .resource_type = CTS_RESOURCE_CM,
         .setup = CTS_SETUP_IFACE);

/* In other_manager, `other` accepts the request, and `bystander` has a worker
 * that uct_ep_create() does not block. */
static CTS_PER_JOB cts_entity_t *other, *bystander;

/* Lets the async thread run while uct_ep_create() is half way. */
static void drain_while_packing(cts_conn_t *conn, cts_conn_event_t event)
{
    if (event == CTS_CONN_PACKED) {
        cts_async_drain(bystander);
    }
}

static void accept_on_other(cts_conn_t *conn, cts_conn_event_t event)
{
    cts_conn_accept(conn, other,
                    &(cts_conn_params_t){.length      = 1,
                                         .by_callback = true,
                                         .hook        = (bystander != NULL) ?
                                                                drain_while_packing :
                                                                NULL});
    accepted = conn;
}

static void other_manager(cts_t *t)
{
    cts_entity_params_t params = {
            .worker_of = cts_param_is(t, "same_worker") ? cts_entity(t) : NULL};
    bool at_once = cts_param_is(t, "in_callback");
    cts_listener_t *listener;
    cts_conn_t *conn;

    other    = cts_entity_open(cts_resource(t), &params);
    listener = cts_serve(t, &(cts_listener_params_t){
                                    .hook = at_once ? accept_on_other : NULL});
    conn     = cts_handshake(t, listener, CTS_STAGE_RESOLVED, NULL);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_check_ok("CM-04", cts_conn_connect(conn));
    } else {
        if (!at_once) {
            bystander = cts_entity_open(cts_resource(t), NULL);
            accept_on_other(cts_listener_next(listener), CTS_CONN_REQUESTED);
        }
        cts_await("CM-04", "await-conn-request", "a connection request",
                  (conn = accepted) != NULL);
    }

    /* If accepting crashes the server, the client waits here and does not
     * report the lost connection as a second failure. */
    cts_barrier(t);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_check_ok("CM-08", cts_conn_await(conn, CTS_CONN_CONNECTED));
        cts_conn_check_data(conn, 1, 0);
        cts_check_ok("CM-08", uct_cm_client_ep_conn_notify(conn->ep));
    } else {
        /* Nothing of the connection may stay with the listener's manager. */
        cts_entity_close_iface(cts_entity(t));
        cts_check_ok("CM-08", cts_conn_await(conn, CTS_CONN_CONNECTED));
    }
    cts_conn_disconnect(conn, cts_is(t, CTS_TARGET));
}

CTS_CASE(other_manager,
         .about = "A request can be accepted on another manager, where it "
                  "outlives the first.",
         .rules = "CM-08", .resource_type = CTS_RESOURCE_CM,
         .params = "in_callback same_worker other_worker",
         .setup  = CTS_SETUP_IFACE);

static ucs_status_t note_resolve(void *has_run,
                                 const uct_cm_ep_resolve_args_t *args)
{
    *(_Atomic bool *)has_run = true;
    return UCS_OK;
}

static void not_async(cts_t *t)
{
    static CTS_PER_JOB _Atomic bool has_run;
    const struct sockaddr_storage *server = &cts_serve(t, NULL)->address;
    ucs_sock_addr_t address               = {(const struct sockaddr *)server,
                                             cts_sockaddr_size(server)};
    uct_ep_params_t params                = {
                           .field_mask = UCT_EP_PARAM_FIELD_CM | UCT_EP_PARAM_FIELD_SOCKADDR |
                                         UCT_EP_PARAM_FIELD_USER_DATA |
                                         UCT_EP_PARAM_FIELD_SOCKADDR_CB_FLAGS |
                                         UCT_EP_PARAM_FIELD_CM_RESOLVE_CB,
                           .cm            = cts_entity(t)->cm,
                           .sockaddr      = &address,
                           .user_data     = (void *)&has_run,
                           .cm_resolve_cb = note_resolve};
    double end = cts_now() + 0.005;
    uct_ep_h ep;

    cts_log_allow();
    if (uct_ep_create(&params, &ep) == UCS_OK) {
        cts_await_idle(NULL, "await-time", "a moment to pass", cts_now() > end);
        cts_async_drain(cts_entity(t));
        cts_check(NULL, "callback-outside-progress", !has_run,
                  "the resolve callback ran with no call of progress");
        uct_ep_destroy(ep);
    }
}

CTS_CASE(not_async,
         .about = "A client that does not allow asynchronous callbacks is "
                  "refused, or gets none.",
         .rules = "CM-23", .resource_type = CTS_RESOURCE_CM,
         .setup = CTS_SETUP_IFACE, .ranks = 1);
