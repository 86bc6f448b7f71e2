/* The actions that a rank runs on its connection manager. A connection is an
 * even endpoint at the client and the next one at the server. Callbacks run in
 * UCX's async thread, so they only record the event.
 */
#include <dlfcn.h>
#include <netdb.h>

/* The share of the wait timeout given to a callback that need not come. */
#define OPTIONAL_WAIT_SHARE 0.03

typedef enum event {
    RESOLVED,
    REQUESTED,
    CONNECTED,
    DISCONNECTED,
    EVENT_COUNT
} event_t;

static const char *const callback_names[] = {"resolve", "request", "connect",
                                             "disconnect"};

/* One end of a connection. */
typedef struct side {
    _Atomic int seen[EVENT_COUNT];
    ucs_status_t status[EVENT_COUNT];
    _Atomic bool destroyed;
    bool answered; /* The server has accepted or rejected it */
    bool rejected;
    bool called; /* The client has requested it, or has notified the server */
    bool disconnected; /* It has called uct_ep_disconnect() */
    bool unanswerable; /* Its request came as the listener was destroyed */
    _Atomic bool listener_gone;
    uct_conn_request_h request;
} side_t;

typedef struct cm_shared {
    struct sockaddr_storage addresses[MAX_RANKS];
    side_t sides[MAX_EPS];
} cm_shared_t;

#define cm_shared ((cm_shared_t *)shared->exchange)

static struct {
    uct_cm_h cm;
    uct_listener_h listener;
    bool has_unanswerable;
    uct_ep_h eps[MAX_EPS];
} local_cm;

static void record_event(side_t *side, event_t event, ucs_status_t status)
{
    const char *name = callback_names[event];
    int ep           = (int)(side - cm_shared->sides);

    side->status[event] = status;
    check(!side->destroyed,
          (violation_t){FAILED, "CM-12", "callback-after-destroy",
                        .callback = name},
          "the %s callback ran after endpoint %d was destroyed", name, ep);
    check(++side->seen[event] == 1,
          (violation_t){FAILED, "CM-06", "callback-repeated", .callback = name},
          "the %s callback ran twice for endpoint %d", name, ep);
}

static ucs_status_t on_resolve(void *side, const uct_cm_ep_resolve_args_t *args)
{
    record_event(side, RESOLVED, args->status);
    return UCS_OK;
}

/* The private data is the number of the server's endpoint. */
static void on_request(uct_listener_h listener, void *arg,
                       const uct_cm_listener_conn_request_args_t *args)
{
    const uint8_t *ep = args->remote_data->conn_priv_data;

    if (require((args->remote_data->conn_priv_data_length > 0) &&
                        (*ep < MAX_EPS),
                "CM-05", "wrong-private-data",
                "a request came with the wrong private data") &&
        require(!cm_shared->sides[*ep].listener_gone, "CM-19",
                "request-after-listener-destroy",
                "the request callback ran after rank %d had destroyed its "
                "listener",
                self.rank)) {
        cm_shared->sides[*ep].request = args->conn_request;
        record_event(&cm_shared->sides[*ep], REQUESTED, UCS_OK);
    }
}

static void on_connect(uct_ep_h ep, void *side,
                       const uct_cm_ep_client_connect_args_t *args)
{
    record_event(side, CONNECTED, args->status);
}

static void on_notify(uct_ep_h ep, void *side,
                      const uct_cm_ep_server_conn_notify_args_t *args)
{
    record_event(side, CONNECTED, args->status);
}

static void on_disconnect(uct_ep_h ep, void *side)
{
    record_event(side, DISCONNECTED, UCS_OK);
}

/* librdmacm keeps each device open from its first use, which is no leak. */
static void open_rdma_devices(void)
{
    void *library = dlopen("librdmacm.so.1", RTLD_LAZY | RTLD_NOLOAD);
    int before    = count_descriptors();

    if (library != NULL) {
        void *(*get)(int *)     = dlsym(library, "rdma_get_devices");
        void (*release)(void *) = dlsym(library, "rdma_free_devices");

        release(get(NULL));
        dlclose(library);
    }
    self.descriptors += count_descriptors() - before;
}

static void do_open_manager(const step_t *step)
{
    uct_cm_config_t *config;

    open_worker();
    if (strcmp(script->component, "rdmacm") == 0) {
        open_rdma_devices();
    }
    must(uct_cm_config_read(self.component, NULL, NULL, &config), "CFG-01",
         "uct_cm_config_read");
    must(uct_cm_open(self.component, self.worker, config, &local_cm.cm),
         "CM-01", "uct_cm_open");
    uct_config_release(config);
}

static void do_listen(const step_t *step)
{
    uct_listener_params_t params = {
            .field_mask = UCT_LISTENER_PARAM_FIELD_CONN_REQUEST_CB |
                          UCT_LISTENER_PARAM_FIELD_USER_DATA,
            .conn_request_cb = on_request};
    uct_listener_attr_t attr = {.field_mask = UCT_LISTENER_ATTR_FIELD_SOCKADDR};
    struct addrinfo hints    = {.ai_flags = AI_NUMERICHOST}, *address;

    must(getaddrinfo(script->address, "0", &hints, &address) ?
                 UCS_ERR_INVALID_ADDR :
                 UCS_OK,
         "CM-02", "getaddrinfo");
    must(uct_listener_create(local_cm.cm, address->ai_addr, address->ai_addrlen,
                             &params, &local_cm.listener),
         "CM-02", "uct_listener_create");
    freeaddrinfo(address);
    must(uct_listener_query(local_cm.listener, &attr), "CM-02",
         "uct_listener_query");
    cm_shared->addresses[self.rank] = attr.sockaddr;
}

static void do_reject(const step_t *step)
{
    side_t *side        = &cm_shared->sides[step->ep];
    ucs_status_t status = uct_listener_reject(local_cm.listener, side->request);

    side->answered = side->rejected = true;
    require_ok(status, may_fail(step->ep), "CM-07", "uct_listener_reject");
}

/* A request must be answered before its listener is destroyed. */
static void do_unlisten(const step_t *step)
{
    step_t each = {0};

    for (each.ep = 1; (each.ep < MAX_EPS) && (local_cm.listener != NULL);
         each.ep += 2) {
        const side_t *side = &cm_shared->sides[each.ep];

        if ((oracle->eps[each.ep].rank == self.rank) && side->seen[REQUESTED] &&
            !side->answered) {
            do_reject(&each);
        }
    }
    if (local_cm.listener != NULL) {
        uct_listener_destroy(local_cm.listener);
    }
    local_cm.listener = NULL;
    for (int ep = 1; ep < MAX_EPS; ep += 2) {
        side_t *side = &cm_shared->sides[ep];

        if (oracle->eps[ep].created && (oracle->eps[ep].rank == self.rank)) {
            side->listener_gone = true;
            side->unanswerable |= side->seen[REQUESTED] && !side->answered;
            local_cm.has_unanswerable |= side->unanswerable;
        }
    }
}

static void create_side(int ep, uct_ep_params_t *params, const char *rule)
{
    ucs_status_t status;

    params->field_mask |= UCT_EP_PARAM_FIELD_CM | UCT_EP_PARAM_FIELD_USER_DATA |
                          UCT_EP_PARAM_FIELD_SOCKADDR_CB_FLAGS |
                          UCT_EP_PARAM_FIELD_SOCKADDR_DISCONNECT_CB;
    params->cm                = local_cm.cm;
    params->user_data         = &cm_shared->sides[ep];
    params->sockaddr_cb_flags = UCT_CB_FLAG_ASYNC;
    params->disconnect_cb     = on_disconnect;
    status                    = uct_ep_create(params, &local_cm.eps[ep]);
    oracle->eps[ep].exists    = status == UCS_OK;
    require_ok(status, may_fail(ep), rule, "uct_ep_create");
}

static void do_dial(const step_t *step)
{
    const struct sockaddr_storage *to = &cm_shared->addresses[step->peer];
    ucs_sock_addr_t address           = {(const struct sockaddr *)to,
                               (to->ss_family == AF_INET) ?
                                                 sizeof(struct sockaddr_in) :
                                                 sizeof(struct sockaddr_in6)};
    uct_ep_params_t params            = {
                       .field_mask = UCT_EP_PARAM_FIELD_SOCKADDR |
                                     UCT_EP_PARAM_FIELD_CM_RESOLVE_CB |
                                     UCT_EP_PARAM_FIELD_SOCKADDR_CONNECT_CB_CLIENT,
                       .sockaddr           = &address,
                       .cm_resolve_cb      = on_resolve,
                       .sockaddr_cb_client = on_connect};

    create_side(step->ep, &params, "CM-04");
}

static void do_accept(const step_t *step)
{
    side_t *side           = &cm_shared->sides[step->ep];
    uct_ep_params_t params = {
            .field_mask = UCT_EP_PARAM_FIELD_CONN_REQUEST |
                          UCT_EP_PARAM_FIELD_SOCKADDR_NOTIFY_CB_SERVER |
                          UCT_EP_PARAM_FIELD_PRIV_DATA |
                          UCT_EP_PARAM_FIELD_PRIV_DATA_LENGTH,
            .conn_request        = side->request,
            .sockaddr_cb_server  = on_notify,
            .private_data        = "yes",
            .private_data_length = 3};

    side->answered = true;
    create_side(step->ep, &params, "CM-06");
}

static void do_request(const step_t *step)
{
    uint8_t server                 = step->ep + 1;
    uct_ep_connect_params_t params = {
            UCT_EP_CONNECT_PARAM_FIELD_PRIVATE_DATA |
                    UCT_EP_CONNECT_PARAM_FIELD_PRIVATE_DATA_LENGTH,
            &server, sizeof(server)};
    ucs_status_t status = uct_ep_connect(local_cm.eps[step->ep], &params);

    cm_shared->sides[step->ep].called = status == UCS_OK;
    require_ok(status, may_fail(step->ep), "CM-04", "uct_ep_connect");
}

static void do_notify(const step_t *step)
{
    ucs_status_t status = uct_cm_client_ep_conn_notify(local_cm.eps[step->ep]);

    cm_shared->sides[step->ep + 1].called = status == UCS_OK;
    require_ok(status, may_fail(step->ep), "CM-06",
               "uct_cm_client_ep_conn_notify");
}

static void do_disconnect(const step_t *step)
{
    ucs_status_t status = uct_ep_disconnect(local_cm.eps[step->ep], 0);

    cm_shared->sides[step->ep].disconnected = status == UCS_OK;
    require_ok(status, may_fail(step->ep), "CM-10", "uct_ep_disconnect");
}

static void do_drop(const step_t *step)
{
    uct_ep_destroy(local_cm.eps[step->ep]);
    cm_shared->sides[step->ep].destroyed = true;
    oracle->eps[step->ep].exists         = false;
}

static void do_close_manager(const step_t *step)
{
    do_unlisten(step);
    uct_cm_close(local_cm.cm);
    close_worker();
    /* A request that could not be answered keeps its socket. */
    if (!local_cm.has_unanswerable) {
        check_leaks();
    }
}
