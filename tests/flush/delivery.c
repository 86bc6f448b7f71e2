/* What the target can count on once the initiator's flush has finished. */
#include <uct-cts/endpoint.h>
#include <uct-cts/flow.h>
#include <uct-cts/ranks.h>

#define UPDATES (CTS_EACH_PUT_FORM | CTS_EACH_ATOMIC)

/* The target progresses only if the flush cannot finish without that, so that
 * as much as possible is undelivered when the initiator leaves. */
static void flush_with_least_help(cts_t *t, cts_stream_t *stream)
{
    bool flushed;

    if (cts_is(t, CTS_INITIATOR)) {
        for (unsigned i = 0; i < 24; ++i) {
            cts_stream_try_send(stream);
        }
        flushed = cts_stream_start_flush(stream, 0) && (stream->flushing == 0);
        cts_oob_send(t, cts_peer(t), &flushed, sizeof(flushed));
        if (!flushed) {
            cts_stream_flush(stream, 0);
        }
    } else {
        cts_oob_recv_idle(t, cts_peer(t), &flushed, sizeof(flushed));
    }
    (flushed ? cts_barrier_idle : cts_barrier)(t);
}

static void then_leave(cts_t *t)
{
    uint64_t ops = CTS_EACH_AM_FORM | CTS_EACH_PUT_FORM | CTS_BIT(CTS_ADD64);
    cts_stream_t *stream = cts_stream_open(
            t, &(cts_stream_params_t){.ops    = cts_usable_ops(t, ops),
                                      .length = 9000,
                                      .depth  = 24});
    size_t sent;

    /* The target's own endpoint may fail when the initiator's goes. */
    cts_entity(t)->errors.expected = cts_is(t, CTS_TARGET);
    cts_log_allow();
    flush_with_least_help(t, stream);
    if (cts_is(t, CTS_TARGET)) {
        cts_oob_recv_idle(t, cts_peer(t), &sent, sizeof(sent));
        if (cts_param_is(t, "exit")) {
            cts_await_exit(t, cts_peer(t));
        }
        cts_stream_receive(stream, sent);
        return;
    }

    if (cts_param_is(t, "destroy")) {
        cts_stream_disconnect(stream);
    } else if (cts_param_is(t, "close")) {
        cts_entity_close_iface(cts_entity(t));
    }
    cts_oob_send(t, cts_peer(t), &stream->sent, sizeof(sent));
    if (cts_param_is(t, "exit")) {
        cts_exit(t);
    }
}

CTS_CASE(then_leave,
         .about =
                 "What was flushed arrives, though the initiator then destroys "
                 "its endpoint, closes its iface or is killed.",
         .rules = "FLUSH-06", .params = "destroy close exit",
         .setup = CTS_SETUP_ONE_WAY, .flags = CTS_NEEDS_PEER,
         .needs.any_op = CTS_EACH_AM_FORM | UPDATES,
         .needs.also   = "peer-may-go");

#if UCT_API >= UCT_VERSION(1, 14)
#define FLUSH_REMOTE UCT_FLUSH_FLAG_REMOTE
#else
#define FLUSH_REMOTE 0
#endif

static void request_remote_flush(cts_t *t, cts_entity_params_t *params)
{
#if UCT_API >= UCT_VERSION(1, 14)
    params->iface.field_mask |= UCT_IFACE_PARAM_FIELD_FEATURES;
    params->iface.features = UCT_IFACE_FEATURE_AM | UCT_IFACE_FEATURE_PUT |
                             UCT_IFACE_FEATURE_GET | UCT_IFACE_FEATURE_AMO32 |
                             UCT_IFACE_FEATURE_AMO64 |
                             UCT_IFACE_FEATURE_FLUSH_REMOTE;
#endif
}

CTS_NEED("remote-flush", "needs UCX 1.14 or later", FLUSH_REMOTE != 0);

static void remote(cts_t *t)
{
    cts_stream_t *stream = cts_stream_open(
            t, &(cts_stream_params_t){.ops    = cts_usable_ops(t, UPDATES),
                                      .length = 3000});
    size_t sent;

    for (unsigned round = 0; round < 100; ++round) {
        if (cts_is(t, CTS_INITIATOR)) {
            cts_stream_send(stream, (round % 10 == 0) ? 32 : 1);
            cts_stream_flush(stream, FLUSH_REMOTE);
            cts_oob_send(t, cts_peer(t), &stream->sent, sizeof(sent));
        }
        if (cts_is(t, CTS_TARGET)) {
            cts_oob_recv(t, cts_peer(t), &sent, sizeof(sent));
            cts_check(NULL, "not-visible", cts_stream_is_visible(stream, sent),
                      "an update does not show after the remote flush");
        }
        cts_stream_finish_idle(stream);
    }
}

CTS_CASE(remote,
         .about = "When a remote flush has finished, the target sees each "
                  "earlier put and atomic at once.",
         .rules = "FLUSH-09", .needs.any_op = UPDATES,
         .prepare = request_remote_flush, .needs.also = "remote-flush");
