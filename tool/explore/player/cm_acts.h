/*
 * What a rank does with a connection manager. A connection is an even endpoint
 * at the client and the next one at the server. Callbacks come from UCX's own
 * thread, so they only take notes.
 */
#include <dlfcn.h>
#include <netdb.h>

/* How long to wait, as a share of the patience, for what need not happen. */
#define GLANCE 0.03

typedef enum event {
    RESOLVED,
    REQUESTED,
    CONNECTED,
    DISCONNECTED,
    EVENT_COUNT
} event_t;

typedef struct side {
    _Atomic int seen[EVENT_COUNT];
    ucs_status_t status[EVENT_COUNT];
    _Atomic bool destroyed;
    bool answered; /* The server has accepted or rejected it */
    bool rejected;
    bool called; /* The client has asked; the server has been notified */
    bool hung_up;
    bool stranded;
    _Atomic bool orphaned; /* The listener that it dialled has gone */
    uct_conn_request_h request;
} side_t;

typedef struct switchboard {
    struct sockaddr_storage addresses[MAX_RANKS];
    side_t sides[MAX_EPS];
} switchboard_t;

#define switchboard ((switchboard_t *)stage->notices)

static struct {
    uct_cm_h cm;
    uct_listener_h listener;
    bool has_stranded;
    uct_ep_h eps[MAX_EPS];
} mine;

static void note_event(side_t *side, event_t event, ucs_status_t status)
{
    static const char *const names[] = {"resolve", "request", "connect",
                                        "disconnect"};
    int ep                           = (int)(side - switchboard->sides);

    side->status[event] = status;
    require(!side->destroyed, "CM-12",
            "the %s callback ran after endpoint %d was destroyed", names[event],
            ep);
    require(++side->seen[event] == 1, "CM-06",
            "the %s callback ran twice for endpoint %d", names[event], ep);
}

static ucs_status_t on_resolve(void *side, const uct_cm_ep_resolve_args_t *args)
{
    note_event(side, RESOLVED, args->status);
    return UCS_OK;
}

/* The private data is the number of the server's endpoint. */
static void on_request(uct_listener_h listener, void *arg,
                       const uct_cm_listener_conn_request_args_t *args)
{
    const uint8_t *ep = args->remote_data->conn_priv_data;

    if (require((args->remote_data->conn_priv_data_length > 0) &&
                        (*ep < MAX_EPS),
                "CM-05", "a request came with the wrong private data") &&
        require(!switchboard->sides[*ep].orphaned, "CM-19",
                "the request callback ran after rank %d had destroyed its "
                "listener",
                me.rank)) {
        switchboard->sides[*ep].request = args->conn_request;
        note_event(&switchboard->sides[*ep], REQUESTED, UCS_OK);
    }
}

static void on_connect(uct_ep_h ep, void *side,
                       const uct_cm_ep_client_connect_args_t *args)
{
    note_event(side, CONNECTED, args->status);
}

static void on_notify(uct_ep_h ep, void *side,
                      const uct_cm_ep_server_conn_notify_args_t *args)
{
    note_event(side, CONNECTED, args->status);
}

static void on_disconnect(uct_ep_h ep, void *side)
{
    note_event(side, DISCONNECTED, UCS_OK);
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
    me.descriptors += count_descriptors() - before;
}

static void do_open_manager(const step_t *step)
{
    uct_cm_config_t *config;

    open_worker();
    if (strcmp(script->component, "rdmacm") == 0) {
        open_rdma_devices();
    }
    must(uct_cm_config_read(me.component, NULL, NULL, &config), "CFG-01",
         "uct_cm_config_read");
    must(uct_cm_open(me.component, me.worker, config, &mine.cm), "CM-01",
         "uct_cm_open");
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
    must(uct_listener_create(mine.cm, address->ai_addr, address->ai_addrlen,
                             &params, &mine.listener),
         "CM-02", "uct_listener_create");
    freeaddrinfo(address);
    must(uct_listener_query(mine.listener, &attr), "CM-02",
         "uct_listener_query");
    switchboard->addresses[me.rank] = attr.sockaddr;
}

static void do_reject(const step_t *step)
{
    side_t *side        = &switchboard->sides[step->ep];
    ucs_status_t status = uct_listener_reject(mine.listener, side->request);

    side->answered = side->rejected = true;
    require((status == UCS_OK) || is_troubled(step->ep), "CM-07",
            "uct_listener_reject gave \"%s\"", ucs_status_string(status));
}

/* A request must be answered before its listener goes. */
static void do_unlisten(const step_t *step)
{
    step_t each = {0};

    for (each.ep = 1; (each.ep < MAX_EPS) && (mine.listener != NULL);
         each.ep += 2) {
        const side_t *side = &switchboard->sides[each.ep];

        if ((ledger->eps[each.ep].rank == me.rank) && side->seen[REQUESTED] &&
            !side->answered) {
            do_reject(&each);
        }
    }
    if (mine.listener != NULL) {
        uct_listener_destroy(mine.listener);
    }
    mine.listener = NULL;
    for (int ep = 1; ep < MAX_EPS; ep += 2) {
        side_t *side = &switchboard->sides[ep];

        if (ledger->eps[ep].created && (ledger->eps[ep].rank == me.rank)) {
            /* A request that came just before the destroy cannot be answered.
             */
            side->orphaned = true;
            side->stranded |= side->seen[REQUESTED] && !side->answered;
            mine.has_stranded |= side->stranded;
        }
    }
}

static void create_side(int ep, uct_ep_params_t *params, const char *rule)
{
    ucs_status_t status;

    params->field_mask |= UCT_EP_PARAM_FIELD_CM | UCT_EP_PARAM_FIELD_USER_DATA |
                          UCT_EP_PARAM_FIELD_SOCKADDR_CB_FLAGS |
                          UCT_EP_PARAM_FIELD_SOCKADDR_DISCONNECT_CB;
    params->cm                = mine.cm;
    params->user_data         = &switchboard->sides[ep];
    params->sockaddr_cb_flags = UCT_CB_FLAG_ASYNC;
    params->disconnect_cb     = on_disconnect;
    status                    = uct_ep_create(params, &mine.eps[ep]);
    ledger->eps[ep].exists    = status == UCS_OK;
    require((status == UCS_OK) || is_troubled(ep), rule,
            "uct_ep_create gave \"%s\"", ucs_status_string(status));
}

static void do_dial(const step_t *step)
{
    const struct sockaddr_storage *to = &switchboard->addresses[step->peer];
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
    side_t *side           = &switchboard->sides[step->ep];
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
    ucs_status_t status = uct_ep_connect(mine.eps[step->ep], &params);

    switchboard->sides[step->ep].called = status == UCS_OK;
    require((status == UCS_OK) || is_troubled(step->ep), "CM-04",
            "uct_ep_connect gave \"%s\"", ucs_status_string(status));
}

static void do_notify(const step_t *step)
{
    ucs_status_t status = uct_cm_client_ep_conn_notify(mine.eps[step->ep]);

    switchboard->sides[step->ep + 1].called = status == UCS_OK;
    require((status == UCS_OK) || is_troubled(step->ep), "CM-06",
            "uct_cm_client_ep_conn_notify gave \"%s\"",
            ucs_status_string(status));
}

static void do_disconnect(const step_t *step)
{
    ucs_status_t status = uct_ep_disconnect(mine.eps[step->ep], 0);

    switchboard->sides[step->ep].hung_up = status == UCS_OK;
    require((status == UCS_OK) || is_troubled(step->ep), "CM-10",
            "uct_ep_disconnect gave \"%s\"", ucs_status_string(status));
}

static void do_drop(const step_t *step)
{
    uct_ep_destroy(mine.eps[step->ep]);
    switchboard->sides[step->ep].destroyed = true;
    ledger->eps[step->ep].exists           = false;
}

static void do_close_manager(const step_t *step)
{
    do_unlisten(step);
    uct_cm_close(mine.cm);
    close_worker();
    /* A request that could not be answered keeps its socket. */
    if (!mine.has_stranded) {
        check_leaks();
    }
}
