#include "workload/channel/piece.h"

#include <uct-cts/core.h>

/* Up to here a copy costs less than the set-up of a zero-copy operation. */
#define BCOPY_MAX (4 * CTS_KIB)

uint64_t cts_ops_of_type(cts_op_type_t family)
{
    switch (family) {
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

static void on_surplus(uct_completion_t *completion)
{
    cts_fail(NULL, "completion-count",
             "more operations completed than were in flight");
}

uct_completion_t cts_piece_completion(void)
{
    return (uct_completion_t){.func = on_surplus, .count = 1, .status = UCS_OK};
}

size_t cts_piece_pack(void *destination, void *piece)
{
    const cts_piece_t *p = piece;

    if (p->header_length > 0) {
        memcpy(destination, p->header, p->header_length);
    }
    p->memory->copy((uint8_t *)destination + p->header_length, p->iov.buffer,
                    p->iov.length);
    return p->header_length + p->iov.length;
}

void cts_piece_unpack(void *piece, const void *data, size_t length)
{
    const cts_piece_t *p = piece;

    cts_check(NULL, "unpack-length", length == p->iov.length,
              "a get of %zu bytes brought %zu", p->iov.length, length);
    p->memory->copy(p->iov.buffer, data, length);
}
