#include "workload/channel/op.h"

#include "util/util.h"

/* Up to here a copy costs less than the set-up of a zero-copy operation. */
#define BCOPY_MAX (4 * CTS_KIB)

uint64_t cts_ops_of_type(cts_op_type_t op_type)
{
    switch (op_type) {
    case CTS_AM:
        return CTS_EACH_AM_FORM & ~CTS_BIT(CTS_AM_SHORT_IOV);
    case CTS_PUT:
        return CTS_EACH_PUT_FORM;
    case CTS_GET:
        return CTS_EACH_GET_FORM;
    case CTS_ATOMIC:
        return CTS_BIT(CTS_FETCH_ADD32) | CTS_BIT(CTS_FETCH_ADD64);
    default:
        return 0;
    }
}

cts_forms_t cts_forms(const uct_iface_attr_t *attr, uint64_t ops,
                      const cts_memory_t *memory, size_t header_length)
{
    cts_forms_t forms = {.min = SIZE_MAX};

    for (cts_op_t op = CTS_AM_SHORT; op < CTS_OP_LAST; ++op) {
        cts_form_t form = cts_op_info(op)->form;
        cts_limits_t limits;

        if (!(ops & CTS_BIT(op)) || !cts_op_supported(attr, op)) {
            continue;
        }
        limits = cts_op_limits(attr, op);
        if ((form == CTS_FORM_SHORT) && (header_length > 0)) {
            limits.max = CTS_MIN(limits.max, CTS_SHORT_MAX);
        } else if ((form == CTS_FORM_ZCOPY) ?
                           (limits.max_header < header_length) :
                           ((form != CTS_FORM_BCOPY) && !memory->host_access)) {
            /* The CPU itself reads and writes the buffer of a short call. */
            continue;
        }
        forms.ops[forms.count]      = op;
        forms.limits[forms.count++] = limits;
        forms.min                   = CTS_MIN(forms.min, limits.min);
        forms.max                   = CTS_MAX(forms.max, limits.max);
    }
    return forms;
}

cts_op_t cts_forms_choose(const cts_forms_t *forms, size_t length)
{
    cts_op_t chosen = CTS_OP_NONE;

    for (unsigned i = 0; i < forms->count; ++i) {
        bool is_short = cts_op_info(forms->ops[i])->form == CTS_FORM_SHORT;

        if ((length >= forms->limits[i].min) &&
            (length <= forms->limits[i].max)) {
            chosen = forms->ops[i];
            if (length <= (is_short ? CTS_SHORT_MAX : BCOPY_MAX)) {
                break;
            }
        }
    }
    return chosen;
}

size_t cts_channel_op_pack(void *destination, void *arg)
{
    const cts_channel_op_t *op = arg;
    const cts_call_t *call     = &op->call;

    if (call->header_length > 0) {
        memcpy(destination, call->header, call->header_length);
    }
    op->memory->copy((uint8_t *)destination + call->header_length,
                     call->local.buffer, call->local.length);
    return call->header_length + call->local.length;
}

void cts_channel_op_unpack(void *arg, const void *data, size_t length)
{
    const cts_channel_op_t *op = arg;

    cts_check(NULL, "unpack-length", length == op->call.local.length,
              "a get of %zu bytes brought %zu", op->call.local.length, length);
    op->memory->copy(op->call.local.buffer, data, length);
}

ucs_status_t cts_channel_op_send(cts_channel_op_t *op, const cts_forms_t *forms)
{
    cts_call_t *call = &op->call;
    uint8_t joined[CTS_SHORT_MAX];
    cts_channel_op_t whole;

    call->op =
            cts_forms_choose(forms, call->header_length + call->local.length);
    if (call->op == CTS_OP_NONE) {
        return UCS_ERR_UNSUPPORTED;
    }
    if (call->op == CTS_AM_SHORT) {
        /* uct_ep_am_short() takes only 8 bytes as a header. */
        whole                   = *op;
        whole.call.local.length = cts_channel_op_pack(joined, op);
        whole.call.local.buffer = joined;
        whole.call.header       = NULL;
        op                      = &whole;
    }
    return cts_channel_op_post(op);
}
