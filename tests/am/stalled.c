/* Sending to a receiver that does not keep up, and from within a handler. */
#include <uct-cts/steps.h>

#define ROUNDS 2

/* More than queues hold, so that only a transport without one gets here. */
#define BURST_BYTES (12 * CTS_MIB)
#define BURST_COUNT 2048

#define REFUSALS 3

static cts_transfer_params_t message_at(cts_t *t, unsigned round, size_t index)
{
    uint64_t random = cts_mix(cts_seed(t), (round * BURST_COUNT) + index);
    size_t most     = cts_fit(t, cts_op(t), 64 * CTS_KIB);
    size_t longest  = most + (most / 4);
    size_t length =
            (index == 0) ? longest : cts_random_in(&random, most / 4, longest);

    return (cts_transfer_params_t){.length = cts_fit(t, cts_op(t), length),
                                   .seed   = cts_random(&random)};
}

/* Sends without progress, and records which messages were accepted. The others
 * are not sent again, so the target finds any that was delivered all the same.
 */
static void fill_queue(cts_t *t, unsigned round, bool *accepted)
{
    size_t bytes = 0, refusals = 0;

    for (size_t i = 0; (i < BURST_COUNT - 1) && (bytes < BURST_BYTES) &&
                       (refusals < REFUSALS);
         ++i) {
        cts_transfer_params_t message = message_at(t, round, i);

        accepted[i] = cts_transfer_try_start(t, &message);
        bytes += message.length;
        refusals += !accepted[i];
    }
}

static void stalled(cts_t *t)
{
    for (unsigned round = 0; round < ROUNDS; ++round) {
        cts_transfer_params_t last = message_at(t, round, BURST_COUNT - 1);
        bool accepted[BURST_COUNT] = {[BURST_COUNT - 1] = true};

        cts_barrier(t);
        if (cts_is(t, CTS_INITIATOR)) {
            fill_queue(t, round, accepted);
            cts_oob_send(t, cts_peer(t), accepted, sizeof(accepted));
            cts_transfer_start(t, &last);
            cts_transfer_flush(t);
        }
        if (cts_is(t, CTS_TARGET)) {
            cts_oob_recv_idle(t, cts_peer(t), accepted, sizeof(accepted));
        }
        for (size_t i = 0; cts_is(t, CTS_TARGET) && (i < BURST_COUNT); ++i) {
            cts_transfer_params_t message = message_at(t, round, i);

            if (accepted[i]) {
                cts_context("round %u, message %zu", round, i);
                cts_target_await(t, &message);
            }
        }
    }
}

CTS_CASE(stalled,
         .about = "With the receiver stalled, each accepted message arrives "
                  "later, no refused one does, and sending then goes on.",
         .rules = "AM-15 AM-07 AM-13 AM-14 COMP-02",
         .each  = CTS_EACH_AM_FORM | CTS_EACH_MEMORY | CTS_EACH_SIZE_VARIANT |
                 CTS_EACH_QUEUE_VARIANT | CTS_EACH_FAILURE_VARIANT,
         .flags = CTS_ANY_MODE | CTS_NEEDS_PEER);

#define REQUEST_ID 1
#define REQUESTS   300

typedef struct server {
    cts_t *t;
    size_t requests;
    size_t replies;
} server_t;

static cts_transfer_params_t reply_at(cts_t *t, size_t index)
{
    uint64_t seed = cts_mix(cts_seed(t), index);

    return (cts_transfer_params_t){
            .length = cts_fit(t, cts_op(t), 8 + (seed % 3000)), .seed = seed};
}

/* Sends the replies that are owed, as far as there is room. */
static bool has_replied(server_t *server)
{
    while (server->replies < CTS_MIN(server->requests, REQUESTS)) {
        cts_transfer_params_t message = reply_at(server->t, server->replies);

        if (!cts_transfer_try_start(server->t, &message)) {
            break;
        }
        ++server->replies;
    }
    return server->replies == REQUESTS;
}

static ucs_status_t serve(void *arg, void *data, size_t length, unsigned flags)
{
    server_t *server = arg;
    const char *wrong;

    ++server->requests;
    has_replied(server);
    wrong = cts_memory_diagnose(&cts_host_memory, data, length,
                                cts_seed(server->t), 0);
    cts_check("AM-20", "wrong-data", wrong == NULL,
              "after the handler had sent, in its own message %s", wrong);
    return UCS_OK;
}

static void reply(cts_t *t)
{
    static CTS_PER_JOB server_t server;
    cts_transfer_params_t request = {.id     = REQUEST_ID,
                                     .seed   = cts_seed(t),
                                     .length = cts_fit(t, cts_op(t), 200)};

    server.t = t;
    cts_check_ok("AM-09",
                 uct_iface_set_am_handler(cts_entity(t)->iface, REQUEST_ID,
                                          serve, &server, 0));
    cts_barrier(t);
    for (size_t i = 0; cts_is(t, CTS_INITIATOR) && (i < REQUESTS); ++i) {
        cts_transfer_start(t, &request);
    }
    if (cts_is(t, CTS_TARGET)) {
        cts_await("AM-20", "await-replies", "all requests to be answered",
                  has_replied(&server));
    }
    for (size_t i = 0; cts_is(t, CTS_INITIATOR) && (i < REQUESTS); ++i) {
        cts_transfer_params_t message = reply_at(t, i);

        cts_target_await(t, &message);
    }
}

CTS_CASE(reply,
         .about = "A handler can answer the sender, and its own message is "
                  "intact afterwards.",
         .rules = "AM-20", .each = CTS_EACH_AM_FORM,
         .needs.iface = UCT_IFACE_FLAG_CB_SYNC);
