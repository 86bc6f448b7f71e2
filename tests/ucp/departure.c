/* An endpoint ends: it is closed, or its peer dies. */
#include "message.h"
#include "quarantine.h"

#include <uct-cts/ranks.h>

#define MESSAGES 300

static const cts_setting_t quick_keepalive[] = {{"KEEPALIVE_INTERVAL", "20ms"},
                                                {0}};

static void close_flush(cts_t *t)
{
    app_t *app    = app_connect(t, &(app_params_t){UCP_FEATURE_TAG});
    batch_t batch = {app, MESSAGE_TAG};

    cts_set_rule("UCP-10");
    for (size_t i = 0; i < MESSAGES; ++i) {
        batch_add(&batch, i, false);
    }
    batch_receive(&batch);
    batch_send(&batch);
    cts_barrier_idle(t);
    if (cts_is(t, CTS_INITIATOR)) {
        app_close_ep(app, 0);
    }

    /* What has not left the initiator by now is lost. */
    if (cts_is(t, CTS_TARGET)) {
        batch_finish(&batch);
        cts_barrier(t);
    } else {
        cts_barrier_idle(t);
        batch_finish(&batch);
    }
    app_close(app);
}

APP_CASE(close_flush,
         .about = "Closing an endpoint delivers the messages that were sent "
                  "on it.",
         .rules = "UCP-10", .each = CTS_EACH_QUEUE_VARIANT,
         .needs.also = "active-messages ucp-no-duplicates");

/* Active messages to a stalled peer, so that they stay in flight. */
typedef struct orphans {
    payload_t payload;
    ucs_status_ptr_t sends[1000];
    size_t count;
} orphans_t;

#define ORPHAN_PARAMS "few_sends many_sends"
#define ORPHAN_ID     1

static ucs_status_t discard(void *arg, const void *header, size_t header_length,
                            void *data, size_t length,
                            const ucp_am_recv_param_t *param)
{
    return UCS_OK;
}

static void send_orphans(app_t *app, orphans_t *orphans)
{
    orphans->count =
            cts_param_is(app->t, "few_sends") ? 4 : CTS_COUNT(orphans->sends);
    orphans->payload = (payload_t){.length = 64 * CTS_KIB};
    payload_make_source(app->t, &orphans->payload, &cts_host_memory);
    for (size_t i = 0; i < orphans->count; ++i) {
        size_t length = (i % 16 == 0) ? orphans->payload.length : i;

        orphans->sends[i] = ucp_am_send_nbx(app->ep, ORPHAN_ID, NULL, 0,
                                            payload_buffer(&orphans->payload),
                                            length, APP_PLAIN);
    }
}

static void await_orphans(orphans_t *orphans)
{
    for (size_t i = 0; i < orphans->count; ++i) {
        app_outcome(orphans->sends[i], "a send on a failed endpoint to end");
    }
    payload_check_and_free(&orphans->payload);
}

/* It leaves the target stalled. */
static app_t *connect_with_error_handling(cts_t *t, const char *rule)
{
    app_t *app = app_connect(
            t, &(app_params_t){.features = UCP_FEATURE_TAG | UCP_FEATURE_AM,
                               .settings = quick_keepalive,
                               .handles_errors = true});
    ucp_request_param_t reply = {.op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS,
                                 .flags        = UCP_AM_SEND_FLAG_REPLY};

    cts_set_rule(rule);
    app_set_handler(app, ORPHAN_ID, discard, NULL);
    cts_barrier(t);
    batch_ping(app);

    /* A message that allows a reply makes UCP finish its wire-up. A peer that
     * dies before then would test UCP's logic and not the transport. */
    app_finish(ucp_am_send_nbx(app->ep, ORPHAN_ID, NULL, 0, NULL, 0, &reply),
               "a send");
    app_finish(ucp_ep_flush_nbx(app->ep, APP_PLAIN), "a flush");
    cts_barrier(t);
    cts_barrier_idle(t);
    app->errors.expected = true;
    cts_context("the endpoint has failed");
    cts_context_fact("step", "failed-endpoint");
    return app;
}

static void progress_alone(cts_t *t, cts_role_t role, unsigned calls)
{
    while (cts_is(t, role) && (calls-- > 0)) {
        cts_progress();
    }
    cts_barrier_idle(t);
}

/* The ranks take turns, so that the initiator always learns two things in one
 * call: that there is room again, and that the target has closed too. */
static void close_second(app_t *app)
{
    cts_t *t = app->t;

    cts_context("closing");
    cts_context_fact("step", "closing");
    cts_set_rule("UCP-10");

    /* UCP destroys a closed endpoint only in a later call. */
    progress_alone(t, CTS_INITIATOR, 10);
    if (cts_is(t, CTS_TARGET)) {
        app_close_ep(app, UCP_EP_CLOSE_FLAG_FORCE);
    }
    progress_alone(t, CTS_TARGET, 1000);
    quarantine_begin();
    progress_alone(t, CTS_INITIATOR, 10);
    quarantine_end();
}

static void close_force(cts_t *t)
{
    app_t *app        = connect_with_error_handling(t, "UCP-13");
    orphans_t orphans = {0};

    if (cts_is(t, CTS_INITIATOR)) {
        send_orphans(app, &orphans);
        app_close_ep(app, UCP_EP_CLOSE_FLAG_FORCE);
        await_orphans(&orphans);
    }
    cts_barrier_idle(t);
    close_second(app);
    app_close(app);
}

APP_CASE(close_force,
         .about = "Closing an endpoint by force ends the sends in flight.",
         .rules = "UCP-13", .flags = CTS_NEEDS_PEER, .params = ORPHAN_PARAMS,
         .each  = CTS_EACH_FAILURE_VARIANT,
         .needs = {.iface = UCT_IFACE_FLAG_ERRHANDLE_PEER_FAILURE,
                   .also  = "active-messages ucp-no-duplicates"});

static void dead_peer(cts_t *t)
{
    app_t *app        = connect_with_error_handling(t, "UCP-11");
    orphans_t orphans = {0};

    if (cts_is(t, CTS_INITIATOR)) {
        send_orphans(app, &orphans);
    }
    cts_barrier_idle(t);
    if (cts_is(t, CTS_TARGET)) {
        cts_exit(t);
    }
    cts_await_exit(t, cts_peer(t));
    cts_await("UCP-11", "await-error", "UCP's error handler",
              app->errors.count > 0);
    await_orphans(&orphans);
    app_close_ep(app, UCP_EP_CLOSE_FLAG_FORCE);
    cts_check_equal("UCP-11", "error-count", app->errors.count, 1);
    app_close(app);
}

APP_CASE(dead_peer,
         .about = "When the peer dies, UCP calls the error handler, and the "
                  "sends in flight end.",
         .rules = "UCP-11", .flags = CTS_NEEDS_PEER, .params = ORPHAN_PARAMS,
         .each  = CTS_EACH_FAILURE_VARIANT,
         .needs = {.iface = UCT_IFACE_FLAG_ERRHANDLE_PEER_FAILURE,
                   .also  = "active-messages ucp-no-duplicates"});
