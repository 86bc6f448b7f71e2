/* Many requests: on a hundred endpoints, and again and again on one. */
#include "requests.h"

#include <uct-cts/endpoint.h>
#include <uct-cts/process.h>

#define ENDPOINTS 100
#define ID        1

/* More messages than fill any queue. */
#define DEPTH 16384

typedef struct sender {
    uct_pending_req_t request;
    cts_call_t call;
    size_t sent;
    bool queued;
} sender_t;

static ucs_status_t send_one(sender_t *sender)
{
    ucs_status_t status = cts_call(&sender->call);

    cts_check(NULL, "wrong-status",
              (status == UCS_OK) || (status == UCS_ERR_NO_RESOURCE),
              "a send gave %s", cts_status_fact(status));
    sender->sent += status == UCS_OK;
    return status;
}

static ucs_status_t on_dispatch(uct_pending_req_t *request)
{
    sender_t *sender = ucs_container_of(request, sender_t, request);

    cts_check("PEND-04", "request-unqueued", sender->queued,
              "a request ran that was not queued");
    sender->queued = send_one(sender) != UCS_OK;
    return sender->queued ? UCS_ERR_NO_RESOURCE : UCS_OK;
}

static void on_purge(uct_pending_req_t *request, void *arg)
{
    sender_t *sender = arg;

    cts_check(
            "PEND-08", "purge-unqueued",
            (request == &sender->request) && sender->queued,
            "the purge callback was given a request that was not queued there");
    sender->queued = false;
}

static void enqueue(sender_t *sender)
{
    sender->request.func = on_dispatch;
    for (size_t i = 0; !sender->queued; ++i) {
        if (i == DEPTH) {
            cts_skip("no-back-pressure",
                     "took %zu messages for a stalled peer without queueing a "
                     "request",
                     sender->sent);
        }
        sender->queued = (send_one(sender) != UCS_OK) &&
                         (uct_ep_pending_add(sender->call.ep, &sender->request,
                                             0) == UCS_OK);
    }
}

static void purge(sender_t *sender)
{
    uct_ep_pending_purge(sender->call.ep, on_purge, sender);
    cts_check("PEND-08", "purge-count", !sender->queued,
              "a purge left its request queued");
}

static cts_call_t open_traffic(cts_t *t, _Atomic size_t *received)
{
    cts_entity_t *entity = cts_entity(t);
    size_t length        = cts_fit(t, cts_op(t), 64 * CTS_KIB);
    cts_buffer_t *source =
            cts_buffer_create(entity, &(cts_buffer_params_t){.length = length});

    count_messages(entity, ID, received);
    return (cts_call_t){.op    = cts_op(t),
                        .ep    = cts_ep(t),
                        .local = cts_iov(source, 0, length),
                        .id    = ID};
}

static void await_messages(cts_t *t, const _Atomic size_t *received,
                           size_t sent)
{
    cts_bcast(t, CTS_INITIATOR, &sent, sizeof(sent));
    cts_await(NULL, "await-messages", "the messages of the requests",
              !cts_is(t, CTS_TARGET) || (*received >= sent));
}

/* The endpoints are new, so that one with a queue of its own need not fill it.
 */
static void many_endpoints(cts_t *t)
{
    static CTS_PER_JOB sender_t senders[ENDPOINTS];
    static CTS_PER_JOB _Atomic size_t received;
    cts_call_t call = open_traffic(t, &received);
    size_t count    = cts_is(t, CTS_INITIATOR) ?
                              CTS_MIN(ENDPOINTS, cts_entity(t)->attr.max_num_eps) :
                              0;
    size_t sent     = 0;
    cts_address_t target;

    cts_address_get(cts_entity(t), NULL, &target);
    cts_bcast(t, CTS_TARGET, &target, sizeof(target));
    cts_barrier_idle(t);
    for (size_t i = 0; i < count; ++i) {
        call.ep    = cts_ep_open(cts_entity(t), &target);
        senders[i] = (sender_t){.call = call};
        enqueue(&senders[i]);
    }
    for (size_t i = 0; i < count; i += 7) {
        purge(&senders[i]);
    }
    cts_barrier_idle(t);
    for (size_t i = 0; i < count; ++i) {
        cts_context("endpoint %zu", i);
        cts_await(NULL, "await-own-request", "its request to run",
                  !senders[i].queued);
        sent += senders[i].sent;
    }
    cts_context_clear();
    await_messages(t, &received, sent);
}

CTS_CASE(many_endpoints,
         .about = "A hundred endpoints have a request each; some are purged, "
                  "and all others run once.",
         .rules = "PEND-09 PEND-08", .each = CTS_BIT(CTS_AM_BCOPY),
         .setup = CTS_SETUP_IFACE, .flags = CTS_NEEDS_PEER,
         .needs.iface = UCT_IFACE_FLAG_PENDING |
                        UCT_IFACE_FLAG_CONNECT_TO_IFACE);

static void purge_and_run(cts_t *t, void *arg)
{
    sender_t *sender = arg;

    cts_barrier_idle(t);
    if (cts_is(t, CTS_INITIATOR)) {
        for (unsigned i = 0; i < 100; ++i) {
            enqueue(sender);
            purge(sender);
        }
        enqueue(sender);
    }
    cts_barrier_idle(t);
    cts_await("PEND-03", "await-requests", "the request to run",
              !sender->queued);
    cts_barrier(t);
}

static void reuse(cts_t *t)
{
    static CTS_PER_JOB _Atomic size_t received;
    static CTS_PER_JOB sender_t sender;

    sender = (sender_t){.call = open_traffic(t, &received)};
    cts_check_steady(t, "LIFE-07", 2, purge_and_run, &sender);
    await_messages(t, &received, sender.sent);
}

CTS_CASE(reuse,
         .about = "One request can be queued again after each purge and each "
                  "run, which leaves nothing behind.",
         .rules = "PEND-04 PEND-08 LIFE-07", .each = CTS_BIT(CTS_AM_BCOPY),
         .flags       = CTS_NEEDS_PEER | CTS_ANY_MODE,
         .needs.iface = UCT_IFACE_FLAG_PENDING);
