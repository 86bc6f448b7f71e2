/* Tagged messages, active messages and streams of each length. */
#include "message.h"

#include <stdlib.h>

/* A batch ends once it has this many bytes. */
#define BATCH_BYTES CTS_MIB

#define RNDV_SETTINGS(_scheme) \
    CTS_SETTINGS({"RNDV_THRESH", PAYLOAD_THRESHOLD_TEXT}, \
                 {"RNDV_SCHEME", _scheme})

/* UCP chooses among its protocols by the transport's estimates, so on any one
 * device it leaves some unused. A case's parameter forces one. */
static const struct {
    const char *param;
    const cts_setting_t *settings;
} protocols[] = {
        {"bcopy",
         CTS_SETTINGS({"ZCOPY_THRESH", "inf"}, {"RNDV_THRESH", "inf"})},
        {"zcopy", CTS_SETTINGS({"ZCOPY_THRESH", PAYLOAD_THRESHOLD_TEXT},
                               {"RNDV_THRESH", "inf"})},
        {"rndv", RNDV_SETTINGS("auto")},
        {"rndv_get", RNDV_SETTINGS("get_zcopy")},
        {"rndv_put", RNDV_SETTINGS("put_zcopy")}};

static app_t *connect_for(cts_t *t, uint64_t features)
{
    app_params_t params = {.features = features};

    for (size_t i = 0; i < CTS_COUNT(protocols); ++i) {
        if (cts_param_is(t, protocols[i].param)) {
            params.settings = protocols[i].settings;
        }
    }
    return app_connect(t, &params);
}

static void send_expected(batch_t *batch)
{
    batch_receive(batch);
    cts_barrier(batch->app->t);
    batch_send(batch);
    batch_finish(batch);
}

static void send_unexpected(batch_t *batch)
{
    batch_send(batch);
    batch_await_unexpected(batch);
    batch_receive(batch);
    batch_finish(batch);
}

static void send_lengths(batch_t *batch, payload_size_t size, bool is_iov,
                         void (*send)(batch_t *batch))
{
    size_t count, bytes = 0;
    size_t *lengths = payload_lengths(
            batch->app->t, CTS_EACH_AM_FORM | CTS_EACH_ZCOPY, size, &count);

    for (size_t i = 0; i < count; ++i) {
        /* A stream has no boundaries, so nothing of an empty send arrives. */
        if ((lengths[i] > 0) || (batch->api != MESSAGE_STREAM)) {
            batch_add(batch, lengths[i], is_iov);
        }
        bytes += lengths[i];
        if ((bytes >= BATCH_BYTES) || (i == count - 1)) {
            send(batch);
            bytes = 0;
        }
    }
    free(lengths);
}

void batch_sweep(batch_t *batch)
{
    const cts_instance_t *instance = cts_instance(batch->app->t);

    /* UCP takes an iov only in host memory. */
    bool takes_iov = (instance->local->type == UCS_MEMORY_TYPE_HOST) &&
                     (instance->remote->type == UCS_MEMORY_TYPE_HOST);

    for (payload_size_t size = PAYLOAD_SHORT; size <= PAYLOAD_LONG; ++size) {
        for (int is_iov = 0; is_iov <= takes_iov; ++is_iov) {
            send_lengths(batch, size, is_iov, send_expected);
            if (batch->api == MESSAGE_TAG) {
                send_lengths(batch, size, is_iov, send_unexpected);
            }
        }
    }
}

static void check_route(batch_t *batch)
{
    size_t length = 200 * CTS_KIB;

    app_has_carried(batch->app, 0);
    batch_add(batch, length, false);
    send_expected(batch);
    cts_check("UCP-02", "passed-over", app_has_carried(batch->app, length),
              "UCP sent the data over the helper transport: %s",
              selection_obstacle(cts_resource(batch->app->t)));
}

static void tagged(cts_t *t)
{
    batch_t batch = {connect_for(t, UCP_FEATURE_TAG), MESSAGE_TAG};

    cts_set_rule("UCP-04");
    batch_sweep(&batch);
    check_route(&batch);
    app_close(batch.app);
}

APP_CASE(tagged,
         .about  = "Tagged messages of each length arrive whole and in order, "
                   "before and after their receives are posted.",
         .rules  = "UCP-04 UCP-02",
         .params = "default bcopy zcopy rndv rndv_get rndv_put",
         .each   = CTS_EACH_MEMORY | CTS_EACH_SIZE_VARIANT,
         .needs.also = "ucp-messages ucp-helper ucp-no-duplicates");

static void active_messages(cts_t *t)
{
    batch_t batch = {connect_for(t, UCP_FEATURE_AM), MESSAGE_AM};

    cts_set_rule("UCP-05");
    batch_sweep(&batch);
    check_route(&batch);
    app_close(batch.app);
}

APP_CASE(active_messages,
         .about = "UCP's active messages of each length arrive whole.",
         .rules = "UCP-05", .params = "default zcopy rndv_get",
         .each       = CTS_EACH_MEMORY | CTS_EACH_SIZE_VARIANT,
         .needs.also = "ucp-messages ucp-helper ucp-no-duplicates");

static void stream(cts_t *t)
{
    batch_t batch = {connect_for(t, UCP_FEATURE_STREAM), MESSAGE_STREAM};

    cts_set_rule("UCP-05");
    batch_sweep(&batch);
    check_route(&batch);
    app_close(batch.app);
}

APP_CASE(stream, .about = "The bytes of a stream arrive in order.",
         .rules = "UCP-05", .params = "default zcopy",
         .each       = CTS_EACH_MEMORY | CTS_EACH_SIZE_VARIANT,
         .needs.also = "ucp-messages ucp-helper ucp-no-duplicates");

static void burst(cts_t *t)
{
    batch_t batch = {connect_for(t, UCP_FEATURE_TAG), MESSAGE_TAG};
    uint64_t dice = cts_seed(t);

    cts_set_rule("UCP-04");
    batch_ping(batch.app);
    for (unsigned i = 0; i < 600; ++i) {
        batch_add(&batch, cts_random_in(&dice, 0, (i % 8 == 0) ? 30000 : 200),
                  false);
    }
    batch_receive(&batch);
    cts_barrier(t);
    batch_send(&batch);
    cts_barrier_idle(t);
    batch_finish(&batch);
    app_close(batch.app);
}

APP_CASE(burst,
         .about = "Messages that UCP has to queue for a stalled receiver "
                  "arrive in order.",
         .rules = "UCP-04", .each = CTS_EACH_QUEUE_VARIANT,
         .needs.also = "active-messages ucp-no-duplicates");
