/*
 * A round of the scenario on an iface. If it may fail, then each transfer must
 * either have its effect, or UCT must report an error to one of the two ranks.
 */
#include "traffic/scenario.h"
#include "traffic/transfer.h"

#include <poll.h>
#include <stdlib.h>
#include <uct-cts/ranks.h>
#include <uct-cts/region.h>

#define SMALL_LENGTH  ((size_t)24)
#define LARGE_LENGTH  ((size_t)20011)
#define HEADER_LENGTH ((size_t)16)
#define ARM_ATTEMPTS  16

typedef struct round {
    cts_play_t *play;
    cts_entity_t *entity;
    unsigned errors_before;
    bool failed;
    uct_ep_h ep;
    cts_inbox_t *inbox;
    cts_transfer_params_t params[2 * CTS_OP_LAST];
    cts_transfer_t *transfers[2 * CTS_OP_LAST];
    size_t count;
    size_t arrived;
} round_t;

static bool has_failed(const round_t *round)
{
    return round->failed ||
           (round->play->may_fail &&
            (round->entity->errors.count > round->errors_before));
}

/* While the sender works, only a failure makes the receiver speak. */
static bool is_cut_short(round_t *round)
{
    cts_t *t = round->play->t;

    round->failed |= round->play->may_fail && cts_oob_has(t, cts_peer(t));
    return has_failed(round);
}

/* Ends a spell in which one rank works. The other speaks when it fails. */
static void agree_on_failure(round_t *round, bool has_worked)
{
    cts_t *t = round->play->t;

    if (!has_worked) {
        CTS_WAIT_UNTIL(has_failed(round) || cts_oob_has(t, cts_peer(t)),
                       .progress = true, .endless = true);
    }
    round->failed = !cts_play_agree(round->play, !has_failed(round));
}

static void note(round_t *round, const char *call, ucs_status_t status)
{
    round->failed |= !cts_play_check(round->play, call, status);
}

/* Two transfers of each operation. Gives the length of their region. */
static size_t plan(round_t *round)
{
    cts_t *t        = round->play->t;
    uint64_t random = cts_mix(cts_seed(t), round->play->recovers);
    uint64_t ops    = cts_usable_ops(t, CTS_EACH_OP);
    size_t offset   = CTS_GUARD_SIZE;

    for (size_t i = 0; i < CTS_COUNT(round->params); ++i) {
        cts_op_t op         = i % CTS_OP_LAST;
        cts_limits_t limits = cts_op_limits(&round->entity->attr, op);
        uint64_t mask = (cts_op_info(op)->width == 4) ? UINT32_MAX : UINT64_MAX;
        size_t length = (i == op) ? SMALL_LENGTH : LARGE_LENGTH;
        cts_transfer_params_t *p = &round->params[round->count];

        length = CTS_MAX(CTS_MIN(length, limits.max), limits.min);
        if (!(ops & CTS_BIT(op)) ||
            !cts_op_supported(&round->entity->attr, op) || (length == 0) ||
            (length > limits.max) || (limits.max_iov == 0)) {
            continue;
        }
        *p         = (cts_transfer_params_t){.op      = op,
                                             .entity  = round->entity,
                                             .length  = length,
                                             .seed    = cts_random(&random),
                                             .id      = 1 + round->play->recovers,
                                             .offset  = offset,
                                             .initial = cts_random(&random) & mask,
                                             .value   = cts_random(&random) & mask};
        p->compare = p->initial;
        if (op == CTS_AM_ZCOPY) {
            p->header = CTS_EXACTLY(
                    CTS_MIN(CTS_MIN(length, limits.max_header), HEADER_LENGTH));
        }
        offset += ((length / CTS_GUARD_SIZE) + 2) * CTS_GUARD_SIZE;
        ++round->count;
    }
    return offset;
}

static bool is_message(const cts_transfer_params_t *p)
{
    return cts_op_info(p->op)->op_type == CTS_AM;
}

static bool has_messages(const round_t *round)
{
    return (round->count > 0) && is_message(round->params);
}

static void allocate(round_t *round)
{
    cts_play_t *play           = round->play;
    cts_t *t                   = play->t;
    cts_buffer_params_t params = {
            .length = plan(round), .remote = true, .alignment = CTS_EXACTLY(0)};
    cts_buffer_t *buffer = NULL;
    cts_region_t *region;

    if (play->receives) {
        buffer = cts_buffer_create(round->entity, &params);
        cts_region_export(t, round->entity, buffer, cts_peer(t));
        if (has_messages(round)) {
            round->inbox = cts_inbox_open(round->entity, round->params->id);
        }
    }
    region = play->sends ?
                     cts_region_import(t, round->entity, buffer, cts_peer(t)) :
                     cts_region_open(round->entity, buffer, NULL);
    for (size_t i = 0; i < round->count; ++i) {
        round->params[i].region = region;
        if (play->receives) {
            cts_target_prepare(t, &round->params[i]);
        }
    }
}

/* True once the call has given UCS_OK, or the round has failed. */
static bool is_settled(round_t *round, const char *call, ucs_status_t status)
{
    if (status != UCS_ERR_NO_RESOURCE) {
        note(round, call, status);
    }
    return (status == UCS_OK) || has_failed(round);
}

static void flush(round_t *round)
{
    if (round->ep == NULL) {
        return;
    }
    cts_await(NULL, "await-ep-flush", "uct_ep_flush to give OK or an error",
              is_cut_short(round) ||
                      is_settled(round, "uct_ep_flush",
                                 uct_ep_flush(round->ep, 0, NULL)));
}

static void connect_ranks(round_t *round)
{
    cts_play_t *play = round->play;
    cts_t *t         = play->t;
    bool to_ep       = t->instance.mode == CTS_TO_EP;
    cts_address_t address;

    round->ep = to_ep ? cts_ep_open(round->entity, NULL) : NULL;
    cts_address_get(round->entity, round->ep, &address);
    cts_oob_send(t, cts_peer(t), &address, sizeof(address));
    cts_oob_recv(t, cts_peer(t), &address, sizeof(address));
    if (to_ep) {
        note(round, "uct_ep_connect_to_ep",
             cts_try_connect_to_ep(round->ep, &address));
    } else if (play->sends) {
        note(round, "uct_ep_create",
             cts_ep_try_open(round->entity, &address, CTS_TO_IFACE,
                             &round->ep));
    }
    agree_on_failure(round, true);
    if (play->sends) {
        flush(round);
    }
    agree_on_failure(round, play->sends);
}

static void send_all(round_t *round)
{
    for (size_t i = 0; (i < round->count) && !has_failed(round); ++i) {
        const char *name = cts_op_info(round->params[i].op)->name;

        round->params[i].ep = round->ep;
        round->transfers[i] =
                cts_transfer_create(round->play->t, &round->params[i]);
        cts_await(NULL, "await-accepted",
                  "an operation to be accepted or to fail",
                  is_cut_short(round) ||
                          is_settled(round, name,
                                     cts_transfer_try(round->transfers[i])));
    }
    for (size_t i = 0; (i < round->count) && !has_failed(round); ++i) {
        cts_await(NULL, "await-completion", "the completion of an operation",
                  is_cut_short(round) || round->transfers[i]->done);
        note(round, "completion", round->transfers[i]->status);
    }
    flush(round);
}

/* Gives the descriptor that the next message must make readable, or -1. */
static int arm(const round_t *round)
{
    const uint64_t needed = UCT_IFACE_FLAG_EVENT_FD | UCT_IFACE_FLAG_EVENT_RECV;
    uct_iface_h iface     = round->entity->iface;
    int fd;

    if (round->play->sends || !has_messages(round) ||
        ((round->entity->attr.cap.event_flags & needed) != needed) ||
        (uct_iface_event_fd_get(iface, &fd) != UCS_OK)) {
        return -1;
    }
    for (unsigned i = 0; i < ARM_ATTEMPTS; ++i) {
        if (uct_iface_event_arm(iface, UCT_EVENT_RECV) == UCS_OK) {
            return fd;
        }
        cts_progress();
    }
    return -1;
}

static bool has_arrived(round_t *round)
{
    for (; round->arrived < round->count; ++round->arrived) {
        const cts_transfer_params_t *p = &round->params[round->arrived];

        if (is_message(p) ? !cts_inbox_take(round->inbox, p->length, p->seed) :
                            !cts_target_has(round->play->t, p)) {
            return false;
        }
    }
    return true;
}

static void await_arrival(round_t *round)
{
    cts_t *t        = round->play->t;
    cts_wait_t wait = {CTS_WAIT_FOR(NULL, "await-arrival",
                                    "the data, though no call has failed"),
                       .progress = true};

    /* Only a failure makes the sender speak first. */
    while (!has_arrived(round) && !has_failed(round) &&
           !cts_oob_has(t, cts_peer(t))) {
        cts_wait_step(&wait);
    }
}

static void exchange(round_t *round)
{
    cts_play_t *play     = round->play;
    cts_t *t             = play->t;
    struct pollfd events = {arm(round), POLLIN};

    /* The receiver must not take the message by progress before it sleeps. */
    cts_barrier_idle(t);
    if (play->sends) {
        send_all(round);
    }
    if ((events.fd >= 0) && !play->may_fail) {
        cts_await_idle(NULL, "await-wake-up", "a message to wake the receiver",
                       poll(&events, 1, 0) > 0);
    }
    agree_on_failure(round, play->sends);
    if (play->receives) {
        await_arrival(round);
    }
    agree_on_failure(round, play->receives);
}

static bool is_in_flight(const round_t *round)
{
    for (size_t i = 0; (i < round->count) && (round->transfers[i] != NULL);
         ++i) {
        if (round->transfers[i]->posted && !round->transfers[i]->done) {
            return true;
        }
    }
    return false;
}

/* Gives up on the endpoint as UCP does. */
static void discard(round_t *round)
{
    if (round->ep == NULL) {
        return;
    }
    cts_await(NULL, "await-cancel-accepted",
              "a cancelling flush to be accepted",
              (uct_ep_flush(round->ep, UCT_FLUSH_FLAG_CANCEL, NULL) !=
               UCS_ERR_NO_RESOURCE) ||
                      !is_in_flight(round));
    cts_await(NULL, "await-cancelled",
              "the completions of a cancelled endpoint", !is_in_flight(round));
    cts_ep_close(round->entity, round->ep);
}

/* Messages of a failed round may come late, but must still be whole. */
static void claim_late_messages(void *arg)
{
    round_t *round = arg;

    for (size_t i = round->arrived;
         (round->inbox != NULL) && (i < round->count); ++i) {
        if (is_message(&round->params[i])) {
            cts_inbox_take(round->inbox, round->params[i].length,
                           round->params[i].seed);
        }
    }
    free(round);
}

void cts_iface_round(cts_play_t *play)
{
    round_t *round = cts_alloc(sizeof(*round));

    *round = (round_t){play, play->entity, play->entity->errors.count};
    cts_play_step(play, CTS_SCENARIO_ALLOCATE);
    allocate(round);
    cts_entity_defer(round->entity, claim_late_messages, round);
    cts_play_step(play, CTS_SCENARIO_CONNECT);
    connect_ranks(round);
    cts_play_step(play, CTS_SCENARIO_TRAFFIC);
    exchange(round);

    if (round->failed) {
        cts_relieve();
        discard(round);
    }
    for (size_t i = 0; i < round->count; ++i) {
        if (round->transfers[i] != NULL) {
            cts_transfer_free(round->transfers[i]);
        }
        if (play->receives && !round->failed &&
            !is_message(&round->params[i])) {
            cts_target_await(play->t, &round->params[i]);
        }
    }
}
