/* UCP starts on the transport, and connects two workers over it. */
#include "message.h"

#include <ifaddrs.h>
#include <netinet/in.h>
#include <string.h>
#include <uct-cts/sockaddr.h>

static void worker(cts_t *t)
{
    app_t *app = app_open(t, &(app_params_t){.features = APP_ALL_FEATURES});
    ucp_address_t *address;
    size_t length;

    cts_expect("UCP-12", "duplicates-messages",
               !selection_duplicates(cts_resource(t)),
               "the iface reports AM_DUP, so applications get wrong data");
    cts_check_ok("UCP-01",
                 ucp_worker_get_address(app->worker, &address, &length));
    ucp_worker_release_address(app->worker, address);
    app_close(app);
}

APP_CASE(worker, .about = "UCP creates a worker, and packs its address.",
         .rules = "UCP-01 UCP-12", .ranks = 1, .each = CTS_EACH_SETUP_VARIANT);

static void by_address(cts_t *t)
{
    app_t *app = app_connect(t, &(app_params_t){.features = APP_ALL_FEATURES});

    batch_ping(app);
    app_close(app);
}

APP_CASE(by_address,
         .about = "An endpoint that is made from a worker's address carries "
                  "messages.",
         .rules = "UCP-02", .each = CTS_EACH_SETUP_VARIANT,
         .needs.also = "active-messages ucp-no-duplicates");

/* The IPv4 address of a network interface, if it has one. */
static bool find_address(const char *name, struct sockaddr_storage *address)
{
    struct ifaddrs *interfaces;

    if (getifaddrs(&interfaces) != 0) {
        cts_broken("cannot list the network interfaces: %m");
    }
    for (struct ifaddrs *i = interfaces; i != NULL; i = i->ifa_next) {
        if ((strcmp(i->ifa_name, name) == 0) && (i->ifa_addr != NULL) &&
            (i->ifa_addr->sa_family == AF_INET)) {
            memcpy(address, i->ifa_addr, sizeof(struct sockaddr_in));
        }
    }
    freeifaddrs(interfaces);
    return address->ss_family == AF_INET;
}

/* The ranks meet on the device itself if they can, or else on loopback. */
static const char *choose_interface(const cts_t *t,
                                    struct sockaddr_storage *address)
{
    if (find_address(cts_resource(t)->device, address)) {
        return cts_resource(t)->device;
    }
    if ((cts_instance(t)->hosts > 1) || !find_address("lo", address)) {
        cts_skip("no-ip-address", "the device has no IPv4 address");
    }
    return "lo";
}

static void on_request(ucp_conn_request_h request, void *arg)
{
    app_create_ep(arg, (ucp_ep_params_t){
                               .field_mask   = UCP_EP_PARAM_FIELD_CONN_REQUEST,
                               .conn_request = request});
}

/* Sets the port of the address. */
static ucp_listener_h listen_at(app_t *app, struct sockaddr_storage *address)
{
    ucp_listener_params_t params = {
            .field_mask = UCP_LISTENER_PARAM_FIELD_SOCK_ADDR |
                          UCP_LISTENER_PARAM_FIELD_CONN_HANDLER,
            .sockaddr     = {(void *)address, cts_sockaddr_size(address)},
            .conn_handler = {on_request, app}};
    ucp_listener_attr_t attr = {.field_mask = UCP_LISTENER_ATTR_FIELD_SOCKADDR};
    ucp_listener_h listener;

    cts_check_ok("UCP-03",
                 ucp_listener_create(app->worker, &params, &listener));
    cts_check_ok("UCP-03", ucp_listener_query(listener, &attr));
    *address = attr.sockaddr;
    return listener;
}

static void by_sockaddr(cts_t *t)
{
    struct sockaddr_storage address = {0};

    /* Any host has this connection manager, and rdmacm cannot use loopback. */
    app_params_t params = {
            .features   = UCP_FEATURE_TAG,
            .settings   = CTS_SETTINGS({"SOCKADDR_TLS_PRIORITY", "tcp"}),
            .listens_on = choose_interface(t, &address)};
    app_t *app              = app_open(t, &params);
    ucp_listener_h listener = NULL;
    bool used;

    cts_set_rule("UCP-03");
    if (cts_is(t, CTS_TARGET)) {
        listener = listen_at(app, &address);
    }
    cts_bcast(t, CTS_TARGET, &address, sizeof(address));
    if (cts_is(t, CTS_INITIATOR)) {
        app_create_ep(app, (ucp_ep_params_t){
                                   .field_mask = UCP_EP_PARAM_FIELD_FLAGS |
                                                 UCP_EP_PARAM_FIELD_SOCK_ADDR,
                                   .flags = UCP_EP_PARAMS_FLAGS_CLIENT_SERVER,
                                   .sockaddr = {(void *)&address,
                                                cts_sockaddr_size(&address)}});
    }
    batch_ping(app);
    app_has_carried(app, 0);
    batch_ping(app);
    used = app_has_carried(app, 1);
    if (listener != NULL) {
        ucp_listener_destroy(listener);
    }
    app_close(app);
    if (!used) {
        cts_skip(
                "ucp-stays-on-helper",
                "UCP rates tcp, which the listener needs, above the transport");
    }
}

APP_CASE(by_sockaddr,
         .about = "An endpoint that is made through a listener carries "
                  "messages.",
         .rules = "UCP-03", .flags = CTS_NEEDS_PEER,
         .needs.also = "active-messages ucp-no-duplicates");
