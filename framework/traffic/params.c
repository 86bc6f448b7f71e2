#include "traffic/transfer.h"

#include "testbed/process.h"

#include <string.h>

cts_transfer_params_t cts_params_complete(const cts_t *t,
                                          const cts_transfer_params_t *params)
{
    cts_transfer_params_t p = *params;
    const cts_op_info_t *info;

    p.op     = (p.op != CTS_OP_NONE) ? p.op : cts_op(t);
    p.entity = (p.entity != NULL) ? p.entity : cts_entity(t);
    p.ep     = (p.ep != NULL) ? p.ep : cts_ep(t);
    info     = cts_op_info(p.op);
    if (info->op_type == CTS_ATOMIC) {
        p.length        = info->width;
        p.no_completion = false;
    }
    return p;
}

/* What the case chose itself, which cannot be derived from the seed. */
static void describe_choices(const cts_transfer_params_t *p, char *text,
                             size_t size)
{
    const char *names[]    = {"entries", "header", "alignment", "empty mask"};
    const uint64_t exact[] = {p->iovcnt.plus_one, p->header.plus_one,
                              (p->alignment.plus_one < CTS_AT_START.plus_one) ?
                                      p->alignment.plus_one :
                                      0,
                              (p->empty != 0) ? p->empty + 1 : 0};

    for (size_t i = 0; i < CTS_COUNT(names); ++i) {
        size_t used = strlen(text);

        if (exact[i] != 0) {
            snprintf(text + used, size - used, ", %s %ju", names[i],
                     (uintmax_t)exact[i] - 1);
        }
    }
}

void cts_params_describe(const cts_transfer_params_t *p)
{
    const cts_op_info_t *info = cts_op_info(p->op);
    cts_rank_state_t outer    = *cts_rank_state();
    char offset[32]           = "", what[96];

    if (p->region != NULL) {
        snprintf(offset, sizeof(offset), ", offset %zu", p->offset);
    }
    if (info->opcode == UCT_ATOMIC_OP_CSWAP) {
        snprintf(what, sizeof(what), "value 0x%jx, compare 0x%jx",
                 (uintmax_t)p->value, (uintmax_t)p->compare);
    } else if (info->op_type == CTS_ATOMIC) {
        snprintf(what, sizeof(what), "value 0x%jx", (uintmax_t)p->value);
    } else {
        snprintf(what, sizeof(what), "length %zu", p->length);
    }
    /* CTS_FOR_SIZES has said the same. */
    if (strcmp(outer.context, what) == 0) {
        outer.context[0] = '\0';
    }
    describe_choices(p, what, sizeof(what));
    cts_context("%s%s%s, %s%s", outer.context,
                (outer.context[0] != '\0') ? ", " : "", info->name, what,
                offset);
    CTS_COPY(cts_rank_state()->facts, outer.facts);
    cts_context_fact("op", "%s", info->name);
    cts_context_fact("length", "%zu", p->length);
    if (p->iovcnt.plus_one != 0) {
        cts_context_fact("iovcnt", "%zu", p->iovcnt.plus_one - 1);
    }
}

const char *cts_params_rule(const cts_t *t, const cts_transfer_params_t *params)
{
    const char *rule = cts_op_info(params->op)->rule;

    return ((rule != NULL) && cts_has_word(t->task->rules, rule)) ? rule : NULL;
}

bool cts_op_next(const cts_t *t, uint64_t mask, cts_op_t *op)
{
    uint64_t later = cts_usable_ops(t, mask) & ~(CTS_BIT(*op + 1) - 1);

    *op = (later != 0) ? (cts_op_t)__builtin_ctzll(later) : CTS_OP_NONE;
    return later != 0;
}

cts_op_t cts_op_draw(const cts_t *t, uint64_t mask, uint64_t *random)
{
    uint64_t ops = cts_usable_ops(t, mask);

    if (ops == 0) {
        cts_skip("no-usable-op", "known defects leave no operation to use");
    }
    for (uint64_t skip = cts_random(random) % __builtin_popcountll(ops);
         skip > 0; --skip) {
        ops &= ops - 1;
    }
    return (cts_op_t)__builtin_ctzll(ops);
}

size_t cts_fit(const cts_t *t, cts_op_t op, size_t length)
{
    cts_limits_t limits = cts_op_limits(
            (t->entity != NULL) ? &t->entity->attr : &cts_resource(t)->attr,
            op);

    return CTS_MIN(CTS_MAX(length, limits.min), limits.max);
}
