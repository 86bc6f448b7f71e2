#include "case/transfer.h"

#include "testbed/bed.h"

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
    if (info->family == CTS_FAMILY_ATOMIC) {
        p.length        = info->width;
        p.no_completion = false;
    }
    return p;
}

void cts_params_describe(const cts_transfer_params_t *p)
{
    const cts_op_info_t *info = cts_op_info(p->op);
    cts_place_t outer         = *cts_bed_place();
    char offset[32]           = "", what[96];

    if (p->region != NULL) {
        snprintf(offset, sizeof(offset), ", offset %zu", p->offset);
    }
    if (info->opcode == UCT_ATOMIC_OP_CSWAP) {
        snprintf(what, sizeof(what), "value 0x%jx, compare 0x%jx",
                 (uintmax_t)p->value, (uintmax_t)p->compare);
    } else if (info->family == CTS_FAMILY_ATOMIC) {
        snprintf(what, sizeof(what), "value 0x%jx", (uintmax_t)p->value);
    } else {
        snprintf(what, sizeof(what), "length %zu", p->length);
    }
    /* CTS_FOR_SIZES has said the same. */
    if (strcmp(outer.context, what) == 0) {
        outer.context[0] = '\0';
    }
    cts_context("%s%s%s, %s%s", outer.context,
                (outer.context[0] != '\0') ? ", " : "", info->name, what,
                offset);
}

const char *cts_params_rule(const cts_t *t, const cts_transfer_params_t *params)
{
    const char *rule = cts_op_info(params->op)->rule;

    return ((rule != NULL) && cts_has_word(t->task->rules, rule)) ? rule : NULL;
}
