#include "entity/memory/kinds.h"
#include "entity/memory/memory.h"

#include <string.h>
#include <uct-cts/pair.h>

/* A ping has this length, or the nearest that its operation takes. */
#define PING_LENGTH ((size_t)32)
#define PING_MIN    sizeof(uint64_t)
#define PING_MAX    ((size_t)512)

/* Each operation of cts_pair_check() has a part of the region to itself. */
#define SLOTS 32
_Static_assert(CTS_OP_LAST <= SLOTS, "each operation needs a slot");

static cts_op_t ping_op(const cts_entity_t *entity)
{
    static const cts_op_t choices[] = {CTS_AM_BCOPY,  CTS_AM_SHORT,
                                       CTS_AM_ZCOPY,  CTS_PUT_BCOPY,
                                       CTS_PUT_SHORT, CTS_PUT_ZCOPY};

    for (size_t i = 0; i < CTS_COUNT(choices); ++i) {
        cts_limits_t limits = cts_op_limits(&entity->attr, choices[i]);

        if (cts_op_supported(&entity->attr, choices[i]) &&
            (limits.min <= PING_MAX) && (limits.max >= PING_MIN)) {
            return choices[i];
        }
    }
    cts_skip("no-ping-op",
             "lacks an active message or a put of %zu to %zu bytes", PING_MIN,
             PING_MAX);
}

static size_t fit(const cts_entity_t *entity, cts_op_t op, size_t length)
{
    cts_limits_t limits = cts_op_limits(&entity->attr, op);

    return CTS_MAX(CTS_MIN(length, limits.max), limits.min);
}

/* The room of one ping in the region, whichever put carries it. */
static size_t ping_room(const cts_entity_t *entity)
{
    size_t least = cts_op_limits(&entity->attr, CTS_PUT_ZCOPY).min;

    return cts_op_supported(&entity->attr, CTS_PUT_ZCOPY) ?
                   CTS_MAX(PING_LENGTH, CTS_MIN(least, PING_MAX)) :
                   PING_LENGTH;
}

static size_t slot_size(const cts_entity_t *entity)
{
    return (CTS_PING_WINDOW / SLOTS) * ping_room(entity);
}

/* The receiver's buffer, as a region on each side. */
static cts_region_t *share_buffer(const cts_pair_t *pair, cts_buffer_t *buffer)
{
    if (pair->receives) {
        cts_region_export(pair->t, pair->entity, buffer, pair->peer);
    }
    return pair->sends ? cts_region_import(pair->t, pair->entity,
                                           pair->receives ? buffer : NULL,
                                           pair->peer) :
                         cts_region_open(pair->entity, buffer, NULL);
}

cts_pair_t cts_pair_prepare(cts_t *t, cts_entity_t *entity, unsigned from,
                            unsigned to)
{
    cts_pair_t pair            = {.t        = t,
                                  .entity   = entity,
                                  .sends    = t->rank == from,
                                  .receives = t->rank == to,
                                  .peer     = (t->rank == from) ? to : from,
                                  .op       = ping_op(entity),
                                  .id       = 1 + (from % (UCT_AM_ID_MAX - 1))};
    cts_buffer_params_t params = {.length    = SLOTS * slot_size(entity),
                                  .memory    = t->instance.local,
                                  .alignment = CTS_EXACTLY(0)};
    cts_buffer_t *buffer       = NULL;

    if (!cts_memory_can_be_local(entity->resource, pair.op, params.memory)) {
        params.memory = &cts_host_memory;
    }
    if (pair.sends) {
        pair.source = cts_buffer_create(entity, &params);
    }
    if (pair.receives) {
        params.memory = t->instance.remote;
        params.remote = true;
        buffer        = cts_buffer_create(entity, &params);
        if (cts_op_first(&entity->attr, CTS_EACH_AM_FORM) != CTS_OP_NONE) {
            pair.inbox = cts_inbox_open(entity, pair.id);
        }
    }
    pair.region = share_buffer(&pair, buffer);
    return pair;
}

void cts_pair_connect(cts_pair_t *pair)
{
    cts_connector_t connector = {pair->t, pair->entity, pair->peer,
                                 .passive = !pair->sends};

    cts_connect_start(&connector);
    pair->ep = cts_connect_finish(&connector);
}

cts_pair_t cts_pair_open(cts_t *t, cts_entity_t *entity)
{
    cts_pair_t pair = cts_pair_prepare(t, entity, 0, cts_ranks(t) - 1);

    cts_pair_connect(&pair);
    return pair;
}

void cts_pair_barrier(const cts_pair_t *pair)
{
    cts_oob_send(pair->t, pair->peer, NULL, 0);
    cts_oob_recv(pair->t, pair->peer, NULL, 0);
}

static void barrier_idle(const cts_pair_t *pair)
{
    cts_oob_send(pair->t, pair->peer, NULL, 0);
    cts_oob_recv_idle(pair->t, pair->peer, NULL, 0);
}

void cts_pair_disconnect(cts_pair_t *pair)
{
    if (pair->ep != NULL) {
        cts_ep_flush(pair->ep);
    }
    cts_pair_barrier(pair);
    barrier_idle(pair);
    if (pair->ep != NULL) {
        cts_ep_close(pair->entity, pair->ep);
        pair->ep = NULL;
    }
    barrier_idle(pair);
}

static size_t ping_offset(const cts_pair_t *pair, uint64_t number)
{
    return (number % CTS_PING_WINDOW) * ping_room(pair->entity);
}

static uint64_t ping_seed(const cts_pair_t *pair, uint64_t number)
{
    return cts_mix(cts_seed(pair->t), number);
}

bool cts_ping_try_send(const cts_pair_t *pair, uint64_t number)
{
    size_t length   = fit(pair->entity, pair->op, PING_LENGTH);
    size_t offset   = ping_offset(pair, number);
    cts_call_t call = {.op     = pair->op,
                       .ep     = pair->ep,
                       .local  = cts_iov(pair->source, offset, length),
                       .id     = pair->id,
                       .region = pair->region,
                       .offset = offset};
    ucs_status_t status;

    cts_memory_fill(pair->source->memory, call.local.buffer, length,
                    ping_seed(pair, number), 0);
    status = cts_call(&call);
    cts_check(NULL, "wrong-status",
              (status >= UCS_OK) || (status == UCS_ERR_NO_RESOURCE),
              "%s gave %s", cts_op_info(pair->op)->name,
              cts_status_fact(status));
    return status >= UCS_OK;
}

void cts_ping_send(const cts_pair_t *pair, uint64_t number)
{
    cts_await(NULL, "await-accepted", "the endpoint to accept a ping",
              cts_ping_try_send(pair, number));
}

bool cts_ping_try_recv(const cts_pair_t *pair, uint64_t number)
{
    size_t length              = fit(pair->entity, pair->op, PING_LENGTH);
    const cts_buffer_t *buffer = pair->region->buffer;
    void *data    = cts_region_at(pair->region, ping_offset(pair, number));
    uint64_t seed = ping_seed(pair, number);

    if (cts_op_info(pair->op)->op_type == CTS_AM) {
        return cts_inbox_take(pair->inbox, length, seed);
    }
    if (cts_memory_scan(buffer->memory, data, length, seed, 0) < length) {
        return false;
    }
    cts_memory_set(buffer->memory, data, length, buffer->guard);
    return true;
}

void cts_ping_recv(const cts_pair_t *pair, uint64_t number)
{
    cts_await(NULL, "await-ping", "a ping to arrive",
              cts_ping_try_recv(pair, number));
}

void cts_ping(const cts_pair_t *pair, uint64_t number)
{
    if (pair->sends) {
        cts_ping_send(pair, number);
        cts_await_ok(NULL, "await-ep-flush", "the endpoint to be flushed",
                     uct_ep_flush(pair->ep, 0, NULL));
    }
    if (pair->receives) {
        cts_ping_recv(pair, number);
    }
    cts_pair_barrier(pair);
}

static cts_transfer_params_t transfer_of(const cts_pair_t *pair, cts_op_t op)
{
    uint64_t random = cts_mix(cts_seed(pair->t), op);
    size_t length   = cts_random_in(
              &random, 16, slot_size(pair->entity) - (2 * CTS_GUARD_SIZE));
    uint64_t mask = (cts_op_info(op)->width == 4) ? UINT32_MAX : UINT64_MAX;
    cts_transfer_params_t params = {.op     = op,
                                    .entity = pair->entity,
                                    .ep     = pair->ep,
                                    .length = fit(pair->entity, op, length),
                                    .seed   = random,
                                    .id     = pair->id,
                                    .region = pair->region,
                                    .offset = op * slot_size(pair->entity)};

    params.initial = params.compare = cts_random(&random) & mask;
    params.value                    = cts_random(&random) & mask;
    return params;
}

static void await_transfer(const cts_pair_t *pair,
                           const cts_transfer_params_t *p)
{
    if (cts_op_info(p->op)->op_type == CTS_AM) {
        cts_await(NULL, "await-message", "an active message",
                  cts_inbox_take(pair->inbox, p->length, p->seed));
    } else {
        cts_target_await(pair->t, p);
    }
}

void cts_pair_check(const cts_pair_t *pair, uint64_t ops)
{
    cts_transfer_params_t transfers[CTS_OP_LAST];
    size_t count = 0;

    ops = cts_usable_ops(pair->t, ops);
    for (cts_op_t op = CTS_AM_SHORT; op < CTS_OP_LAST; ++op) {
        if (ops & CTS_BIT(op)) {
            transfers[count++] = transfer_of(pair, op);
        }
    }
    for (size_t i = 0; pair->receives && (i < count); ++i) {
        cts_target_prepare(pair->t, &transfers[i]);
    }
    cts_pair_barrier(pair);
    if (pair->sends) {
        for (size_t i = 0; i < count; ++i) {
            cts_transfer_run(pair->t, &transfers[i]);
        }
        cts_ep_flush(pair->ep);
    }
    cts_pair_barrier(pair);
    for (size_t i = 0; pair->receives && (i < count); ++i) {
        await_transfer(pair, &transfers[i]);
    }
    cts_pair_barrier(pair);
}

/* One put or get by a bare call, as the memory is the case's own. */
static void check_call(const cts_pair_t *pair, cts_call_t *call, void *remote,
                       uint64_t seed)
{
    bool is_put           = cts_op_info(call->op)->op_type == CTS_PUT;
    uct_completion_t comp = cts_counter(1);
    size_t length         = call->local.length;

    if (is_put ? pair->sends : pair->receives) {
        cts_pattern_fill(is_put ? call->local.buffer : remote, length, seed, 0);
    }
    cts_pair_barrier(pair);
    if (pair->sends) {
        call->comp = &comp;
        if (cts_call_post(call) == UCS_INPROGRESS) {
            cts_await(NULL, "await-completion", "a completion",
                      comp.count == 0);
            cts_check_ok(NULL, comp.status);
        }
        call->comp = NULL;
        cts_ep_flush(pair->ep);
    }
    cts_pair_barrier(pair);
    if (is_put ? pair->receives : pair->sends) {
        cts_await(NULL, "await-data",
                  is_put ? "the bytes of a put" : "the bytes of a get",
                  cts_pattern_scan(is_put ? remote : call->local.buffer, length,
                                   seed, 0) == length);
    }
}

void cts_pair_check_memory(const cts_pair_t *pair, const cts_buffer_t *local,
                           const cts_buffer_t *remote)
{
    uint64_t ops =
            cts_usable_ops(pair->t, CTS_EACH_PUT_FORM | CTS_EACH_GET_FORM);
    uint64_t seed        = 0;
    cts_buffer_t exposed = *remote;
    cts_region_t *region = share_buffer(pair, &exposed);

    /* A new seed for each use, or the bytes of an earlier one would pass. */
    if (pair->sends) {
        seed = cts_mix(cts_seed(pair->t), ++pair->t->memory_checks);
        cts_oob_send(pair->t, pair->peer, &seed, sizeof(seed));
    }
    if (pair->receives) {
        cts_oob_recv(pair->t, pair->peer, &seed, sizeof(seed));
    }

    for (cts_op_t op = CTS_PUT_SHORT; op <= CTS_GET_ZCOPY; ++op) {
        cts_limits_t limits = cts_op_limits(&pair->entity->attr, op);
        size_t length       = CTS_MIN(local->length, limits.max);

        /* At the start, and at the end. */
        for (size_t end = 0;
             (ops & CTS_BIT(op)) && (length >= limits.min) && (end < 2);
             ++end) {
            size_t offset   = end * (local->length - length);
            cts_call_t call = {.op     = op,
                               .ep     = pair->ep,
                               .local  = cts_iov(local, offset, length),
                               .region = region,
                               .offset = offset};

            check_call(pair, &call, (uint8_t *)remote->data + offset,
                       cts_random(&seed));
        }
    }
    cts_region_close(region);
    cts_pair_barrier(pair);
}
