#include "explore/model.h"

#define UNLESS(_condition, _reason) \
    if (!(_condition)) { \
        return _reason; \
    }

#define STALLED "it may wait for ever on a cancelled endpoint that still exists"

#define FOR_EPS(_ep, _model) \
    for (cts_model_ep_t *_ep = (_model)->eps; \
         _ep < (_model)->eps + CTS_SEQUENCE_EPS; ++_ep)

cts_model_t cts_model_start(const cts_resource_t *resource, unsigned ranks)
{
    return (cts_model_t){.resource = resource, .ranks = ranks};
}

static bool has(const cts_model_t *model, uint64_t flag)
{
    return (model->resource->attr.cap.flags & flag) != 0;
}

static bool is_up(const cts_model_t *model, unsigned rank)
{
    return (rank < model->ranks) && !model->rank[rank].exited &&
           !model->rank[rank].closed;
}

/* The endpoint's peer closes or exits. Without error handling that is legal
 * only while the endpoint is idle, and it may then only be destroyed. A network
 * also notices a peer that closes; shared memory notices only one that exits.
 */
static const char *lose_peer(cts_model_t *model, cts_model_ep_t *ep,
                             bool by_exit)
{
    bool noticed =
            has(model, UCT_IFACE_FLAG_ERRHANDLE_PEER_FAILURE) &&
            (by_exit || (model->resource->device_type == UCT_DEVICE_TYPE_NET));

    if (ep->exists && !ep->finished) {
        UNLESS(noticed || (!ep->busy && !ep->queued),
               "the transport would not report this to a peer that has traffic "
               "in flight");
        ep->peer_gone = true;
        ep->finished  = !noticed;
    }
    return NULL;
}

static const char *depart(cts_model_t *model, unsigned rank, bool by_exit)
{
    const char *refusal = NULL;

    FOR_EPS (ep, model) {
        UNLESS(by_exit || !ep->exists || (ep->rank != rank),
               "the rank still has an endpoint");
        ep->exists &= ep->rank != rank;
        if ((ep->peer == rank) &&
            (model->resource->resource_type == CTS_RESOURCE_IFACE) &&
            (refusal == NULL)) {
            refusal = lose_peer(model, ep, by_exit);
        }
    }
    model->rank[rank].keeping = model->rank[rank].listening = false;
    model->rank[rank].closed                                = true;
    model->rank[rank].exited                                = by_exit;
    return refusal;
}

static const char *create(cts_model_t *model, const cts_step_t *step)
{
    cts_model_ep_t *ep = &model->eps[step->ep];

    UNLESS((step->ep % 2 == 0) && (ep->state == CTS_MODEL_UNUSED),
           "a new endpoint needs an even number that is not yet used");
    UNLESS(is_up(model, step->peer), "the peer is not there");
    UNLESS(!model->resource->in_process || (step->peer == step->rank),
           "the transport reaches no other rank");
    /* GPUs cannot map their own memory again. */
    UNLESS(model->resource->in_process || (step->peer != step->rank) ||
                   ((step->kind == CTS_STEP_CONNECT) &&
                    (model->resource->md_attr.cap.access_mem_types &
                     CTS_BIT(UCS_MEMORY_TYPE_HOST))),
           "the rank cannot be its own peer in this way");

    ep[0] = (cts_model_ep_t){CTS_MODEL_CONNECTED, step->rank, step->peer,
                             .exists = true};
    if (step->kind == CTS_STEP_CONNECT) {
        UNLESS(has(model, UCT_IFACE_FLAG_CONNECT_TO_IFACE),
               "it lacks connect_to_iface");
        return NULL;
    }
    ep[1] = (cts_model_ep_t){CTS_MODEL_CONNECTED, step->peer, step->rank};
    if (step->kind == CTS_STEP_PAIR) {
        UNLESS(has(model, UCT_IFACE_FLAG_CONNECT_TO_EP),
               "it lacks connect_to_ep");
        ep[0].paired = ep[1].paired = ep[1].exists = true;
        return NULL;
    }
    UNLESS(model->rank[step->peer].listening, "the peer does not listen");
    ep[0].state = ep[1].state = CTS_MODEL_DIALLED;
    return NULL;
}

static const char *post(cts_model_t *model, const cts_step_t *step)
{
    cts_limits_t limits = cts_op_limits(&model->resource->attr, step->op);
    cts_model_ep_t *ep  = &model->eps[step->ep];
    size_t count        = CTS_MAX(step->count, 1);

    UNLESS(cts_op_supported(&model->resource->attr, step->op),
           "it lacks the operation");
    UNLESS((cts_op_info(step->op)->op_type != CTS_AM) ||
                   has(model, UCT_IFACE_FLAG_CB_SYNC),
           "it lacks cb_sync");
    UNLESS((step->length >= limits.min) && (step->length <= limits.max),
           "the length is out of range");
    UNLESS((step->kind != CTS_STEP_PENDING) ||
                   has(model, UCT_IFACE_FLAG_PENDING),
           "it lacks pending");
    model->bytes += count * step->length;
    model->ops += count;
    UNLESS((model->bytes <= CTS_MODEL_BYTES) && (model->ops <= CTS_MODEL_OPS),
           "the sequence posts too much");
    ep->busy = true;
    ep->queued |= step->kind == CTS_STEP_PENDING;
    return NULL;
}

static const char *endpoint_step(cts_model_t *model, const cts_step_t *step)
{
    cts_model_ep_t *ep      = &model->eps[step->ep],
                   *partner = &model->eps[step->ep ^ 1];

    UNLESS(ep->exists, "the endpoint does not exist");
    if (step->kind == CTS_STEP_PURGE) {
        UNLESS(has(model, UCT_IFACE_FLAG_PENDING), "it lacks pending");
        ep->queued = false;
        return NULL;
    }
    if (step->kind == CTS_STEP_DESTROY) {
        UNLESS(!ep->busy && !ep->queued,
               "the endpoint must be flushed or cancelled, and purged, first");
        ep->exists       = false;
        partner->stalled = false;
        return ep->paired ? lose_peer(model, partner, false) : NULL;
    }

    UNLESS(!ep->finished, "the endpoint may only be destroyed");
    switch (step->kind) {
    case CTS_STEP_FENCE:
        return NULL;
    case CTS_STEP_DECLINE:
        UNLESS(has(model, UCT_IFACE_FLAG_PENDING), "it lacks pending");
        UNLESS(!ep->queued, "the endpoint may have other pending requests");
        return NULL;
    case CTS_STEP_FLUSH_START:
        ep->busy = true;
        return NULL;
    case CTS_STEP_FLUSH:
    case CTS_STEP_FLUSH_REMOTE:
        UNLESS(!ep->stalled, STALLED);
        ep->busy = false;
        ep->queued &= ep->peer_gone;
        return NULL;
    case CTS_STEP_CANCEL:
        UNLESS(has(model, UCT_IFACE_FLAG_ERRHANDLE_PEER_FAILURE),
               "it lacks errhandle_peer_failure");
        ep->busy         = false;
        ep->finished     = true;
        partner->stalled = ep->paired;
        return ep->paired ? lose_peer(model, partner, false) : NULL;
    default:
        return post(model, step);
    }
}

static const char *connection_step(cts_model_t *model, const cts_step_t *step)
{
    static const struct {
        cts_model_state_t from, to;
        bool by_server;
    } transitions[CTS_STEP_LAST] = {
            [CTS_STEP_REQUEST] = {CTS_MODEL_DIALLED, CTS_MODEL_REQUESTED,
                                  false},
            [CTS_STEP_ACCEPT] = {CTS_MODEL_REQUESTED, CTS_MODEL_ACCEPTED, true},
            [CTS_STEP_REJECT] = {CTS_MODEL_REQUESTED, CTS_MODEL_REJECTED, true},
            [CTS_STEP_NOTIFY] = {CTS_MODEL_ACCEPTED, CTS_MODEL_CONNECTED,
                                 false}};
    cts_model_ep_t *ep = &model->eps[step->ep];

    if (step->kind == CTS_STEP_DROP) {
        UNLESS(ep->exists, "the endpoint does not exist");
        ep->exists = false;
    } else if (step->kind == CTS_STEP_DISCONNECT) {
        UNLESS(ep->exists && (ep->state == CTS_MODEL_CONNECTED) &&
                       !ep->finished,
               "the endpoint is not connected");
        ep->finished = true;
    } else {
        UNLESS((ep->state == transitions[step->kind].from) &&
                       (transitions[step->kind].by_server == (step->ep % 2)),
               "the connection is at another stage, or this is the other "
               "side's step");
        UNLESS(transitions[step->kind].by_server ?
                       !ep->finished && is_up(model, ep->rank) :
                       ep->exists,
               "the endpoint or its listener has gone");
        ep->state = model->eps[step->ep ^ 1].state = transitions[step->kind].to;
        ep->exists |= step->kind == CTS_STEP_ACCEPT;
    }
    return NULL;
}

static const char *rank_step(cts_model_t *model, const cts_step_t *step)
{
    __typeof__(model->rank[0]) *rank = &model->rank[step->rank];

    switch (step->kind) {
    case CTS_STEP_KEEP:
    case CTS_STEP_RELEASE:
        UNLESS(has(model, UCT_IFACE_FLAG_AM_BCOPY), "it lacks am_bcopy");
        UNLESS(rank->keeping == (step->kind == CTS_STEP_RELEASE),
               "the rank does that already");
        rank->keeping = !rank->keeping;
        return NULL;
    case CTS_STEP_FLUSH_IFACE:
        FOR_EPS (ep, model) {
            UNLESS(!ep->exists || !ep->stalled || (ep->rank != step->rank),
                   STALLED);
        }
        return NULL;
    case CTS_STEP_LISTEN:
    case CTS_STEP_UNLISTEN:
        UNLESS(rank->listening == (step->kind == CTS_STEP_UNLISTEN),
               "the rank does that already");
        rank->listening = !rank->listening;
        for (unsigned ep = 1; ep < CTS_SEQUENCE_EPS; ep += 2) {
            cts_model_ep_t *server = &model->eps[ep];

            server->finished |= (server->rank == step->rank) &&
                                (server->state != CTS_MODEL_UNUSED) &&
                                (server->state <= CTS_MODEL_REQUESTED);
        }
        return NULL;
    case CTS_STEP_CLOSE:
    case CTS_STEP_EXIT:
        UNLESS((step->kind == CTS_STEP_CLOSE) || (model->ranks > 1),
               "the only rank cannot exit");
        return depart(model, step->rank, step->kind == CTS_STEP_EXIT);
    default:
        return NULL;
    }
}

static const char *take(cts_model_t *model, const cts_step_t *step)
{
    unsigned fields = cts_step_fields(step->kind);
    bool for_cm     = model->resource->resource_type == CTS_RESOURCE_CM;

    UNLESS((step->kind == CTS_STEP_EXIT) ||
                   (for_cm == (step->kind > CTS_STEP_EXIT)),
           "steps of ifaces and of connection managers do not mix");
    if (step->kind == CTS_STEP_OPEN) {
        UNLESS((step->rank < model->ranks) && model->rank[step->rank].closed &&
                       !model->rank[step->rank].exited,
               "the rank has not closed its iface");
        model->rank[step->rank].closed = false;
        return NULL;
    }
    if (fields & CTS_FIELD_RANK) {
        UNLESS(is_up(model, step->rank), "the rank is not there");
        return (fields & CTS_FIELD_EP) ? create(model, step) :
                                         rank_step(model, step);
    }
    return for_cm ? connection_step(model, step) : endpoint_step(model, step);
}

const char *cts_model_step(cts_model_t *model, const cts_step_t *step)
{
    cts_model_t next    = *model;
    const char *refusal = take(&next, step);

    if (refusal == NULL) {
        *model = next;
    }
    return refusal;
}

void cts_model_remove_illegal(const cts_resource_t *resource,
                              cts_sequence_t *sequence)
{
    cts_model_t model = cts_model_start(resource, sequence->ranks);

    for (unsigned i = 0; i < sequence->count;) {
        if (cts_model_step(&model, &sequence->steps[i]) == NULL) {
            ++i;
        } else {
            cts_sequence_remove(sequence, i, 1);
        }
    }
}
