#include "rank/rank.h"

#include "testbed/process.h"

#include <stdarg.h>
#include <string.h>
#include <uct-cts/internal.h>
#include <uct-cts/ranks.h>

const cts_instance_t *cts_instance(const cts_t *t)
{
    return &t->instance;
}

const cts_resource_t *cts_resource(const cts_t *t)
{
    return t->instance.resource;
}

const cts_resource_t *cts_device(const cts_t *t, unsigned index)
{
    return (t->instance.devices > 1) ? cts_task_resource(t->task, index) :
                                       cts_resource(t);
}

cts_op_t cts_op(const cts_t *t)
{
    return t->instance.op;
}

bool cts_param_is(const cts_t *t, const char *word)
{
    return strcmp(t->instance.param, word) == 0;
}

uint64_t cts_seed(const cts_t *t)
{
    return t->task->seed;
}

bool cts_verbose(const cts_t *t)
{
    return t->task->verbose;
}

uint64_t cts_usable_ops(const cts_t *t, uint64_t ops)
{
    const uct_iface_attr_t *attr = &cts_resource(t)->attr;

    for (cts_op_t op = CTS_OP_NONE; op < CTS_OP_LAST; ++op) {
        if (!cts_op_supported(attr, op) || (cts_op_limits(attr, op).max == 0)) {
            ops &= ~CTS_BIT(op);
        }
    }
    return ops & CTS_EACH_OP & ~t->task->broken_ops;
}

unsigned cts_rank(const cts_t *t)
{
    return t->rank;
}

unsigned cts_ranks(const cts_t *t)
{
    return t->instance.layout.ranks;
}

bool cts_is(const cts_t *t, cts_role_t role)
{
    bool is_last = t->rank == cts_ranks(t) - 1;

    return (cts_ranks(t) == 1) || (is_last == role.is_target);
}

unsigned cts_peer(const cts_t *t)
{
    return cts_is(t, CTS_TARGET) ? 0 : cts_ranks(t) - 1;
}

unsigned cts_local_ranks(const cts_t *t)
{
    return t->local_count;
}

cts_t *cts_local_rank(cts_t *t, unsigned index)
{
    cts_rank_select(t->locals[index].rank);
    return &t->locals[index];
}

void cts_phase(cts_t *t, const char *phase)
{
    CTS_COPY(cts_process_shm()->states[t->rank].phase, phase);
}

cts_entity_t *cts_entity(const cts_t *t)
{
    return t->entity;
}

uct_ep_h cts_ep(const cts_t *t)
{
    return t->eps[cts_peer(t)];
}

uct_ep_h cts_ep_to(const cts_t *t, unsigned rank)
{
    return t->eps[rank];
}

cts_inbox_t *cts_inbox(const cts_t *t)
{
    if (t->inbox == NULL) {
        cts_broken("the rank has no iface that receives active messages");
    }
    return t->inbox;
}

void cts_abandon_traffic(cts_t *t)
{
    t->abandoned = true;
}

const char *cts_arguments(const cts_t *t)
{
    return (const char *)&t->task->resources[t->task->resource_count];
}

void cts_emit(cts_t *t, const void *data, size_t length)
{
    if (length > CTS_OOB_MAX) {
        cts_broken("a record of %zu bytes from rank %u is too long", length,
                   t->rank);
    }
    cts_process_report(CTS_FRAME_RECORD, t->rank, data, length);
}

void cts_trial_add(cts_t *t, const char *format, ...)
{
    char name[CTS_WORD_MAX];
    va_list args;

    va_start(args, format);
    vsnprintf(name, sizeof(name), format, args);
    va_end(args);
    cts_emit(t, name, strlen(name));
}

const char *cts_trial(const cts_t *t)
{
    return cts_arguments(t);
}
