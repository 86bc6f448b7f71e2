#include "traffic/transfer.h"

#include "testbed/process.h"
#include "traffic/dispatch.h"

#include <string.h>

static size_t pack(void *destination, void *arg)
{
    cts_transfer_private_t *x  = arg;
    const cts_buffer_t *source = x->entries[0];

    cts_transfer_check(x, "AM-05", "pack-late", x->in_call,
                       "the pack callback ran after the call had returned");
    ++x->packs;
    source->memory->copy(destination, source->data, source->length);
    return source->length;
}

static void unpack(void *arg, const void *data, size_t length)
{
    cts_transfer_private_t *x = arg;

    cts_transfer_check(x, "RMA-05", "unpack-late", !x->transfer.done,
                       "the unpack callback ran after the get had completed");
    cts_transfer_check(x, "RMA-05", "unpack-length",
                       length == x->entries[0]->length,
                       "the unpack callback was given %zu bytes", length);
    cts_transfer_check(x, "RMA-05", "unpack-repeated", ++x->unpacks == 1,
                       "the unpack callback ran twice");
    if (length > 0) {
        x->entries[0]->memory->copy(x->entries[0]->data, data, length);
    }
}

ucs_status_t cts_dispatch_atomic(const cts_call_t *c, uint64_t address,
                                 uct_rkey_t rkey)
{
    const cts_op_info_t *info = cts_op_info(c->op);
    uct_atomic_op_t opcode    = info->opcode;
    bool narrow               = info->width == sizeof(uint32_t);
    void *result              = c->local.buffer;

    if (info->form == CTS_FORM_POST) {
        return narrow ? uct_ep_atomic32_post(c->ep, opcode, c->value, address,
                                             rkey) :
                        uct_ep_atomic64_post(c->ep, opcode, c->value, address,
                                             rkey);
    }
    if (opcode == UCT_ATOMIC_OP_CSWAP) {
        return narrow ? uct_ep_atomic_cswap32(c->ep, c->compare, c->value,
                                              address, rkey, result, c->comp) :
                        uct_ep_atomic_cswap64(c->ep, c->compare, c->value,
                                              address, rkey, result, c->comp);
    }
    return narrow ? uct_ep_atomic32_fetch(c->ep, opcode, c->value, result,
                                          address, rkey, c->comp) :
                    uct_ep_atomic64_fetch(c->ep, opcode, c->value, result,
                                          address, rkey, c->comp);
}

static CTS_PER_JOB bool limits_are_waived;

void cts_waive_limits(void)
{
    limits_are_waived = true;
}

/* NULL for an iface that is no entity's of this thread. */
static const uct_iface_attr_t *attributes_of(uct_ep_h ep)
{
    size_t count;
    cts_entity_t **entities = cts_entities(&count);

    while ((count > 0) && (entities[count - 1]->iface != ep->iface)) {
        --count;
    }
    return (count > 0) ? &entities[count - 1]->attr : NULL;
}

/* A transport may do anything with a call that exceeds its limits, so the case
 * would blame it for its own mistake. */
static void require_limits(const cts_call_t *call)
{
    const uct_iface_attr_t *attr = attributes_of(call->ep);
    const cts_op_info_t *info    = cts_op_info(call->op);
    bool has_entries =
            (call->iov != NULL) && ((info->form == CTS_FORM_ZCOPY) ||
                                    (info->form == CTS_FORM_SHORT_IOV));
    size_t entries       = has_entries ? call->iov_count : 1;
    size_t header        = (call->op == CTS_AM_ZCOPY) ? call->header_length :
                           ((call->op == CTS_AM_SHORT) && (call->header != NULL)) ?
                                                        sizeof(uint64_t) :
                                                        0;
    const uct_iov_t *iov = has_entries ? call->iov : &call->local;
    size_t length        = header;
    cts_limits_t limits;

    if ((attr == NULL) || (info->op_type == CTS_ATOMIC)) {
        return;
    }
    for (size_t i = 0; i < entries; ++i) {
        length += iov[i].length *
                  ((info->form == CTS_FORM_ZCOPY) ? iov[i].count : 1);
    }
    limits = cts_op_limits(attr, call->op);
    if (!cts_op_supported(attr, call->op) || (length < limits.min) ||
        (length > limits.max) || (has_entries && (entries > limits.max_iov)) ||
        ((call->op == CTS_AM_ZCOPY) && (header > limits.max_header))) {
        cts_end_case(CTS_BROKEN, NULL, "over-limit",
                     "the case would call %s with %zu bytes in %zu entries, "
                     "but the iface takes "
                     "%zu to %zu in %zu; that is a mistake of the case",
                     info->name, length, entries, limits.min, limits.max,
                     limits.max_iov);
    }
}

/* A call without a region has address 0 and an invalid key. */
static ucs_status_t dispatch(cts_call_t call, cts_bcopy_t *bcopy)
{
    static const cts_region_t no_region = {.rkey = UCT_INVALID_RKEY};

    if (!limits_are_waived) {
        require_limits(&call);
    }
    if (call.region == NULL) {
        call.region = &no_region;
        call.offset = 0;
    }
    return cts_dispatch(&call, bcopy);
}

static bool packs(cts_op_t op)
{
    return (op == CTS_AM_BCOPY) || (op == CTS_PUT_BCOPY);
}

bool cts_op_takes_completion(cts_op_t op)
{
    cts_form_t form = cts_op_info(op)->form;

    return (form == CTS_FORM_ZCOPY) || (form == CTS_FORM_FETCH) ||
           (op == CTS_GET_BCOPY);
}

static void ignore_completion(uct_completion_t *completion)
{
}

uct_completion_t cts_counter(int count)
{
    return (uct_completion_t){ignore_completion, count, UCS_OK};
}

static void on_surplus(uct_completion_t *completion)
{
    cts_fail("COMP-01", "completion-count",
             "more operations completed than were in flight");
}

uct_completion_t cts_inflight_counter(void)
{
    uct_completion_t counter = cts_counter(1);

    counter.func = on_surplus;
    return counter;
}

uct_iov_t cts_iov(const cts_buffer_t *buffer, size_t offset, size_t length)
{
    return (uct_iov_t){(uint8_t *)buffer->data + offset, length, buffer->memh,
                       0, 1};
}

static size_t pack_entry(void *destination, void *arg)
{
    const uct_iov_t *entry = arg;

    memcpy(destination, entry->buffer, entry->length);
    return entry->length;
}

static void unpack_to(void *destination, const void *data, size_t length)
{
    if (length > 0) {
        memcpy(destination, data, length);
    }
}

ucs_status_t cts_call(const cts_call_t *call)
{
    uct_iov_t entry   = call->local;
    cts_bcopy_t bcopy = {pack_entry, unpack_to,
                         packs(call->op) ? &entry : entry.buffer};

    return dispatch(*call, &bcopy);
}

ucs_status_t cts_call_post(const cts_call_t *call)
{
    ucs_status_t status;

    cts_await("AM-15", "await-accepted", "a refused operation to be accepted",
              (status = cts_call(call)) != UCS_ERR_NO_RESOURCE);
    cts_check(NULL, "wrong-status",
              (status == UCS_OK) || ((status == UCS_INPROGRESS) &&
                                     cts_op_takes_completion(call->op)),
              "%s gave %s", cts_op_info(call->op)->name,
              cts_status_fact(status));
    return status;
}

static ucs_status_t call_transfer(cts_transfer_private_t *x,
                                  const uct_iov_t *iov)
{
    const cts_transfer_params_t *p = &x->transfer.params;
    uint64_t short_header;
    cts_call_t call   = {.op            = p->op,
                         .ep            = p->ep,
                         .local         = iov[0],
                         .iov           = iov,
                         .iov_count     = x->entry_count,
                         .id            = p->id,
                         .flags         = p->flags,
                         .header        = (x->header != NULL) ? x->header->data :
                                                                &short_header,
                         .header_length = x->header_length,
                         .region        = p->region,
                         .offset        = p->offset,
                         .value         = p->value,
                         .compare       = p->compare,
                         .comp = p->no_completion ? NULL : &x->completion};
    cts_bcopy_t bcopy = {pack, unpack, x};
    ucs_status_t status;

    if (p->op == CTS_AM_SHORT) {
        cts_pattern_fill(&short_header, sizeof(short_header), p->seed, 0);
    }
    status = dispatch(call, &bcopy);
    if (!packs(p->op) || (status != UCS_OK)) {
        return status;
    }
    cts_transfer_check(x, "AM-05", "pack-count", x->packs == 1,
                       "the pack callback ran %u times", x->packs);
    cts_transfer_check(x, x->info->rule, "packed-length",
                       (size_t)bcopy.packed == iov->length,
                       "the call returned %zd, not the length packed",
                       bcopy.packed);
    return UCS_OK;
}

/* For zero-copy, a count of 0 empties an entry as a length of 0 does. The
 * header does not promise that, and a card may read its empty segment as 2 GiB.
 */
static uct_iov_t entry_at(const cts_transfer_private_t *x, size_t index)
{
    const cts_transfer_params_t *p = &x->transfer.params;
    uct_iov_t entry = cts_iov(x->entries[index], 0, x->entries[index]->length);

    if (p->empty & CTS_BIT(index)) {
        entry.buffer = NULL;
        if ((x->info->form == CTS_FORM_ZCOPY) &&
            cts_resource_is_software(p->entity->resource) &&
            (cts_mix(p->seed, index) % 2)) {
            entry.length = sizeof(uint64_t);
            entry.count  = 0;
        }
    }
    return entry;
}

/* Some transports crash on an empty operation. The report of a crash has only
 * the rank's context, so that must name the operation. */
static ucs_status_t call_empty(cts_transfer_private_t *x, const uct_iov_t *iov)
{
    cts_rank_state_t outer = *cts_rank_state();
    ucs_status_t status;

    cts_params_describe(&x->transfer.params);
    status            = call_transfer(x, iov);
    *cts_rank_state() = outer;
    return status;
}

ucs_status_t cts_transfer_call(cts_transfer_private_t *x)
{
    uct_iov_t iov[CTS_IOV_MAX + 1], copy[CTS_IOV_MAX];
    size_t size = x->entry_count * sizeof(*iov);
    ucs_status_t status;

    for (size_t i = 0; i < x->entry_count; ++i) {
        iov[i] = entry_at(x, i);
    }
    /* A transport that reads past iovcnt must find an invalid entry. */
    memset(&iov[x->entry_count], cts_local_guard(), sizeof(*iov));
    memcpy(copy, iov, size);

    x->packs   = 0;
    x->in_call = true;
    status     = (x->transfer.params.length == 0) ? call_empty(x, iov) :
                                                    call_transfer(x, iov);
    x->in_call = false;

    cts_transfer_check(x, "RMA-07", "iov-changed", memcmp(copy, iov, size) == 0,
                       "the call changed the iov array");
    explicit_bzero(iov, size);
    return status;
}
