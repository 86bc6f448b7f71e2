#include "case/rank.h"

#include <string.h>

#define PROBE_LENGTH ((size_t)32)
#define REGION_SIZE  (CTS_PATH_WINDOW * PROBE_LENGTH)

/* Each operation of cts_path_check() has a part of the region to itself. */
#define SLOT_SIZE (REGION_SIZE / 32)
_Static_assert(CTS_OP_LAST <= 32, "each operation needs a slot");

static cts_op_t probe_op(const cts_entity_t *entity)
{
    static const cts_op_t choices[] = {CTS_AM_BCOPY,  CTS_AM_SHORT,
                                       CTS_AM_ZCOPY,  CTS_PUT_BCOPY,
                                       CTS_PUT_SHORT, CTS_PUT_ZCOPY};

    for (size_t i = 0; i < CTS_COUNT(choices); ++i) {
        cts_limits_t limits = cts_op_limits(&entity->attr, choices[i]);

        if (cts_op_supported(&entity->attr, choices[i]) &&
            (limits.min <= PROBE_LENGTH) && (limits.max >= PROBE_LENGTH)) {
            return choices[i];
        }
    }
    cts_skip("lacks an active message or a put of %zu bytes", PROBE_LENGTH);
}

/* The receiver's buffer as each side sees it. */
static cts_region_t *expose(const cts_path_t *path, cts_buffer_t *buffer)
{
    cts_key_t key;

    if (path->receives) {
        cts_key_pack(path->entity, buffer, &key);
        cts_tell(path->t, path->peer, &key, sizeof(key));
    }
    if (path->sends) {
        cts_hear(path->t, path->peer, &key, sizeof(key));
    }
    return cts_region_open(path->entity, path->receives ? buffer : NULL,
                           path->sends ? &key : NULL);
}

cts_path_t cts_path_prepare(cts_t *t, cts_entity_t *entity, unsigned from,
                            unsigned to)
{
    cts_path_t path            = {.t        = t,
                                  .entity   = entity,
                                  .sends    = t->rank == from,
                                  .receives = t->rank == to,
                                  .peer     = (t->rank == from) ? to : from,
                                  .op       = probe_op(entity),
                                  .id       = 1 + (from % (UCT_AM_ID_MAX - 1))};
    cts_buffer_params_t params = {.length    = REGION_SIZE,
                                  .memory    = t->instance.local,
                                  .alignment = CTS_EXACTLY(0)};
    cts_buffer_t *buffer       = NULL;

    if (path.sends) {
        path.source = cts_buffer_create(entity, &params);
    }
    if (path.receives) {
        params.memory = t->instance.remote;
        params.remote = true;
        buffer        = cts_buffer_create(entity, &params);
        if (cts_op_first(&entity->attr, CTS_EACH_AM_FORM) != CTS_OP_NONE) {
            path.inbox = cts_inbox_open(entity, path.id);
        }
    }
    path.region = expose(&path, buffer);
    return path;
}

void cts_path_connect(cts_path_t *path)
{
    bool to_ep = path->t->instance.mode == CTS_TO_EP;
    cts_address_t address;

    path->ep = to_ep ? cts_ep_open(path->entity, NULL) : NULL;
    cts_address_get(path->entity, path->ep, &address);
    cts_tell(path->t, path->peer, &address, sizeof(address));
    cts_hear(path->t, path->peer, &address, sizeof(address));
    if (to_ep) {
        cts_ep_join(path->ep, &address);
        cts_await_joined(path->t, path->peer);
    } else if (path->sends) {
        path->ep = cts_ep_open(path->entity, &address);
    }
    explicit_bzero(&address, sizeof(address));
}

cts_path_t cts_path_open(cts_t *t, cts_entity_t *entity)
{
    cts_path_t path = cts_path_prepare(t, entity, 0, cts_ranks(t) - 1);

    cts_path_connect(&path);
    return path;
}

void cts_path_meet(const cts_path_t *path)
{
    cts_tell(path->t, path->peer, NULL, 0);
    cts_hear(path->t, path->peer, NULL, 0);
}

static void meet_idle(const cts_path_t *path)
{
    cts_tell(path->t, path->peer, NULL, 0);
    cts_hear_idle(path->t, path->peer, NULL, 0);
}

void cts_path_disconnect(cts_path_t *path)
{
    if (path->ep != NULL) {
        cts_ep_flush(path->ep);
    }
    cts_path_meet(path);
    meet_idle(path);
    if (path->ep != NULL) {
        cts_ep_close(path->entity, path->ep);
        path->ep = NULL;
    }
    meet_idle(path);
}

static size_t probe_offset(uint64_t number)
{
    return (number % CTS_PATH_WINDOW) * PROBE_LENGTH;
}

static uint64_t probe_seed(const cts_path_t *path, uint64_t number)
{
    return cts_mix(cts_seed(path->t), number);
}

bool cts_path_try(const cts_path_t *path, uint64_t number)
{
    size_t offset   = probe_offset(number);
    cts_call_t call = {.op     = path->op,
                       .ep     = path->ep,
                       .local  = cts_iov(path->source, offset, PROBE_LENGTH),
                       .id     = path->id,
                       .region = path->region,
                       .offset = offset};
    ucs_status_t status;

    cts_memory_fill(path->source->memory, call.local.buffer, PROBE_LENGTH,
                    probe_seed(path, number), 0);
    status = cts_call(&call);
    cts_check(NULL, (status >= UCS_OK) || (status == UCS_ERR_NO_RESOURCE),
              "%s gave %s", cts_op_info(path->op)->name, cts_ucs_name(status));
    return status >= UCS_OK;
}

void cts_path_send(const cts_path_t *path, uint64_t number)
{
    cts_await(NULL, "the endpoint to accept a probe",
              cts_path_try(path, number));
}

bool cts_path_take(const cts_path_t *path, uint64_t number)
{
    const cts_buffer_t *buffer = path->region->buffer;
    void *data    = cts_region_at(path->region, probe_offset(number));
    uint64_t seed = probe_seed(path, number);

    if (cts_op_info(path->op)->family == CTS_FAMILY_AM) {
        return cts_inbox_take(path->inbox, PROBE_LENGTH, seed);
    }
    if (cts_memory_scan(buffer->memory, data, PROBE_LENGTH, seed, 0) <
        PROBE_LENGTH) {
        return false;
    }
    cts_memory_set(buffer->memory, data, PROBE_LENGTH, buffer->guard);
    return true;
}

void cts_path_await(const cts_path_t *path, uint64_t number)
{
    cts_await(NULL, "a probe to arrive", cts_path_take(path, number));
}

void cts_path_probe(const cts_path_t *path, uint64_t number)
{
    if (path->sends) {
        cts_path_send(path, number);
        cts_await(NULL, "the endpoint to be flushed",
                  uct_ep_flush(path->ep, 0, NULL) == UCS_OK);
    }
    if (path->receives) {
        cts_path_await(path, number);
    }
    cts_path_meet(path);
}

static cts_transfer_params_t transfer_of(const cts_path_t *path, cts_op_t op)
{
    cts_limits_t limits = cts_op_limits(&path->entity->attr, op);
    uint64_t dice       = cts_mix(cts_seed(path->t), op);
    size_t length = cts_random_in(&dice, 16, SLOT_SIZE - (2 * CTS_GUARD_SIZE));
    uint64_t mask = (cts_op_info(op)->width == 4) ? UINT32_MAX : UINT64_MAX;
    cts_transfer_params_t params = {
            .op     = op,
            .entity = path->entity,
            .ep     = path->ep,
            .length = CTS_MAX(CTS_MIN(length, limits.max), limits.min),
            .seed   = dice,
            .id     = path->id,
            .region = path->region,
            .offset = op * SLOT_SIZE};

    params.initial = params.compare = cts_random(&dice) & mask;
    params.value                    = cts_random(&dice) & mask;
    return params;
}

static void prepare_step(const cts_path_t *path, const cts_transfer_params_t *p)
{
    cts_prepare(path->t, p);
}

static void run_step(const cts_path_t *path, const cts_transfer_params_t *p)
{
    cts_run(path->t, p);
}

static void await_step(const cts_path_t *path, const cts_transfer_params_t *p)
{
    if (cts_op_info(p->op)->family == CTS_FAMILY_AM) {
        cts_await(NULL, "an active message",
                  cts_inbox_take(path->inbox, p->length, p->seed));
    } else {
        cts_await_effect(path->t, p);
    }
}

static void take_steps(const cts_path_t *path, uint64_t ops,
                       void (*step)(const cts_path_t *,
                                    const cts_transfer_params_t *))
{
    for (cts_op_t op = CTS_AM_SHORT; op < CTS_OP_LAST; ++op) {
        if (ops & CTS_BIT(op)) {
            cts_transfer_params_t params = transfer_of(path, op);

            step(path, &params);
        }
    }
}

void cts_path_check(const cts_path_t *path, uint64_t ops)
{
    ops = cts_usable_ops(path->t, ops);
    take_steps(path, path->receives ? ops : 0, prepare_step);
    cts_path_meet(path);
    if (path->sends) {
        take_steps(path, ops, run_step);
        cts_ep_flush(path->ep);
    }
    cts_path_meet(path);
    take_steps(path, path->receives ? ops : 0, await_step);
    cts_path_meet(path);
}

static void on_done(uct_completion_t *comp)
{
}

static void move(const cts_path_t *path, cts_call_t *call, void *remote,
                 uint64_t seed)
{
    bool is_put           = cts_op_info(call->op)->family == CTS_FAMILY_PUT;
    uct_completion_t comp = {on_done, 1, UCS_OK};
    size_t length         = call->local.length;

    if (is_put ? path->sends : path->receives) {
        cts_pattern_fill(is_put ? call->local.buffer : remote, length, seed, 0);
    }
    cts_path_meet(path);
    if (path->sends) {
        call->comp = &comp;
        if (cts_call_post(call) == UCS_INPROGRESS) {
            cts_await(NULL, "a completion", comp.count == 0);
            cts_check_ok(NULL, comp.status);
        }
        call->comp = NULL;
        cts_ep_flush(path->ep);
    }
    cts_path_meet(path);
    if (is_put ? path->receives : path->sends) {
        cts_await(NULL, is_put ? "the bytes of a put" : "the bytes of a get",
                  cts_pattern_scan(is_put ? remote : call->local.buffer, length,
                                   seed, 0) == length);
    }
}

void cts_path_check_memory(const cts_path_t *path, const cts_buffer_t *local,
                           const cts_buffer_t *remote)
{
    static _Atomic uint64_t uses;
    uint64_t ops =
            cts_usable_ops(path->t, CTS_EACH_PUT_FORM | CTS_EACH_GET_FORM);
    uint64_t seed        = cts_mix(cts_seed(path->t), ++uses);
    cts_buffer_t exposed = *remote;
    cts_region_t *region = expose(path, &exposed);

    for (cts_op_t op = CTS_PUT_SHORT; op <= CTS_GET_ZCOPY; ++op) {
        cts_limits_t limits = cts_op_limits(&path->entity->attr, op);
        size_t length       = CTS_MIN(local->length, limits.max);

        /* At the start, and at the end. */
        for (size_t end = 0;
             (ops & CTS_BIT(op)) && (length >= limits.min) && (end < 2);
             ++end) {
            size_t offset   = end * (local->length - length);
            cts_call_t call = {.op     = op,
                               .ep     = path->ep,
                               .local  = cts_iov(local, offset, length),
                               .region = region,
                               .offset = offset};

            move(path, &call, (uint8_t *)remote->data + offset,
                 cts_random(&seed));
        }
    }
    cts_region_close(region);
    cts_path_meet(path);
}
