#include "app.h"

#include "meter.h"

#include <stdlib.h>
#include <uct-cts/config.h>
#include <uct-cts/process.h>

static unsigned progress(void *arg)
{
    return ucp_worker_progress(arg);
}

/* Whether UCP has a helper that could carry the data too. */
static bool has_rival(const app_t *app)
{
    return selection_is_confined(cts_resource(app->t)) &&
           (!selection_has_messages(cts_resource(app->t)) ||
            (app->params.listens_on != NULL));
}

static void create_context(app_t *app)
{
    ucp_params_t params = {.field_mask = UCP_PARAM_FIELD_FEATURES,
                           .features   = app->params.features};
    ucp_config_t *config;

    cts_config_export(cts_entity(app->t));

    cts_check_ok("UCP-01", ucp_config_read(NULL, NULL, &config));
    if (selection_is_confined(cts_resource(app->t))) {
        selection_confine(cts_instance(app->t), app->params.listens_on, config);
    }
    for (const cts_setting_t *setting = app->params.settings;
         (setting != NULL) && (setting->key != NULL); ++setting) {
        selection_set(config, setting->key, setting->value);
    }
    cts_check_ok("UCP-01", ucp_init(&params, config, &app->context));
    ucp_config_release(config);
}

app_t *app_open(cts_t *t, const app_params_t *params)
{
    app_t *app = cts_alloc(sizeof(*app));

    app->t         = t;
    app->params    = *params;
    app->allocates = cts_param_is(t, "allocated");
    cts_set_rule("UCP-01");
    if (has_rival(app)) {
        meter_start(cts_resource(t)->tl);
    }
    create_context(app);
    cts_check_ok("UCP-01",
                 ucp_worker_create(app->context, &(ucp_worker_params_t){0},
                                   &app->worker));
    cts_progress_hook(progress, app->worker);
    return app;
}

static void on_error(void *arg, ucp_ep_h ep, ucs_status_t status)
{
    app_t *app = arg;

    cts_check(NULL, "healthy-peer-error", app->errors.expected,
              "UCP reports %s for an endpoint whose peer is well",
              cts_status_fact(status));
    app->errors.status = status;
    ++app->errors.count;
}

void app_create_ep(app_t *app, ucp_ep_params_t params)
{
    ucs_status_t status;
    unsigned complaints;

    if (app->params.handles_errors) {
        params.field_mask |= UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE |
                             UCP_EP_PARAM_FIELD_ERR_HANDLER;
        params.err_mode    = UCP_ERR_HANDLING_MODE_PEER;
        params.err_handler = (ucp_err_handler_t){on_error, app};
    }

    /* The reason why UCP refuses is worth more than the error that it logs. */
    cts_log_allow();
    status     = ucp_ep_create(app->worker, &params, &app->ep);
    complaints = cts_log_forbid();
    if (!selection_is_confined(cts_resource(app->t))) {
        cts_check("UCP-02", "unreachable", status != UCS_ERR_UNREACHABLE,
                  "UCP has no transport that reaches the peer");
        complaints = 0;
    }
    cts_check("UCP-02", "not-selected", status != UCS_ERR_UNREACHABLE,
              "UCP does not select the transport: %s",
              selection_obstacle(cts_resource(app->t)));
    cts_compare_status("UCP-02", "ucp_ep_create", status, UCS_OK);
    cts_expect("UCP-02", "ucp-complained", complaints == 0,
               "UCX logged a warning in ucp_ep_create");
}

/* The peer's address, for free(). */
static void *exchange_addresses(app_t *app)
{
    cts_t *t = app->t;
    ucp_address_t *own;
    size_t length;
    void *peer;

    cts_check_ok("UCP-01", ucp_worker_get_address(app->worker, &own, &length));
    cts_oob_send(t, cts_peer(t), &length, sizeof(length));
    cts_oob_send(t, cts_peer(t), own, length);
    ucp_worker_release_address(app->worker, own);

    cts_oob_recv(t, cts_peer(t), &length, sizeof(length));
    peer = cts_alloc(length);
    cts_oob_recv(t, cts_peer(t), peer, length);
    return peer;
}

app_t *app_connect(cts_t *t, const app_params_t *params)
{
    app_t *app    = app_open(t, params);
    void *address = exchange_addresses(app);

    cts_set_rule("UCP-02");
    app_create_ep(app, (ucp_ep_params_t){
                               .field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS,
                               .address    = address});
    free(address);
    return app;
}

void app_set_handler(app_t *app, unsigned id, ucp_am_recv_callback_t handler,
                     void *arg)
{
    ucp_am_handler_param_t params = {
            .field_mask = UCP_AM_HANDLER_PARAM_FIELD_ID |
                          UCP_AM_HANDLER_PARAM_FIELD_FLAGS |
                          UCP_AM_HANDLER_PARAM_FIELD_CB |
                          UCP_AM_HANDLER_PARAM_FIELD_ARG,
            .id    = id,
            .flags = UCP_AM_FLAG_WHOLE_MSG | UCP_AM_FLAG_PERSISTENT_DATA,
            .cb    = handler,
            .arg   = arg};

    cts_check_ok(NULL, ucp_worker_set_am_recv_handler(app->worker, &params));
}

ucs_status_t app_outcome(ucs_status_ptr_t request, const char *what)
{
    ucs_status_t status;

    if (!UCS_PTR_IS_PTR(request)) {
        return UCS_PTR_STATUS(request);
    }
    cts_await(NULL, "await-request", what,
              (status = ucp_request_check_status(request)) != UCS_INPROGRESS);
    ucp_request_free(request);
    return status;
}

void app_finish(ucs_status_ptr_t request, const char *what)
{
    ucs_status_t status = app_outcome(request, what);

    cts_check(NULL, "request-failed", status == UCS_OK, "%s ended with %s",
              what, cts_status_fact(status));
}

void app_close_ep(app_t *app, unsigned flags)
{
    ucp_request_param_t params = {.op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS,
                                  .flags        = flags};
    ucs_status_ptr_t request   = ucp_ep_close_nbx(app->ep, &params);

    app->ep = NULL;
    if (app->errors.expected) {
        app_outcome(request, "the closing of the endpoint");
    } else {
        app_finish(request, "the closing of the endpoint");
    }
}

void app_close(app_t *app)
{
    bool has_failed = app->errors.expected;

    cts_context("closing");
    cts_context_fact("step", "closing");
    cts_set_rule("UCP-10");
    if ((app->ep != NULL) && !has_failed) {
        app_finish(ucp_ep_flush_nbx(app->ep, APP_PLAIN), "the last flush");
    }

    /* The rank that closes second may be told that the first has gone. */
    app->errors.expected = app->params.handles_errors;
    cts_barrier(app->t);
    if (app->ep != NULL) {
        app_close_ep(app, has_failed ? UCP_EP_CLOSE_FLAG_FORCE : 0);
    }
    cts_barrier(app->t);
    cts_progress_hook(NULL, NULL);
    cts_barrier_idle(app->t);
    ucp_worker_destroy(app->worker);
    ucp_cleanup(app->context);
    free(app);
}

bool app_has_carried(app_t *app, size_t length)
{
    static CTS_PER_JOB uint64_t counted;
    uint64_t own = meter_bytes() - counted, peer;

    if (!has_rival(app)) {
        return true;
    }
    counted += own;
    cts_oob_send(app->t, cts_peer(app->t), &own, sizeof(own));
    cts_oob_recv(app->t, cts_peer(app->t), &peer, sizeof(peer));
    return own + ((cts_ranks(app->t) > 1) ? peer : 0) >= length;
}
