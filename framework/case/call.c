#include "case/transfer.h"

#include <string.h>

static size_t pack(void *destination, void *arg)
{
    cts_transfer_private_t *x  = arg;
    const cts_buffer_t *source = x->entries[0];

    cts_transfer_check(x, "AM-05", x->in_call,
                       "the pack callback ran after the call had returned");
    ++x->packs;
    source->memory->copy(destination, source->data, source->length);
    return source->length;
}

static void unpack(void *arg, const void *data, size_t length)
{
    cts_transfer_private_t *x = arg;

    cts_transfer_check(x, "RMA-05", !x->transfer.done,
                       "the unpack callback ran after the get had completed");
    cts_transfer_check(x, "RMA-05", length == x->entries[0]->length,
                       "the unpack callback was given %zu bytes", length);
    cts_transfer_check(x, "RMA-05", ++x->unpacks == 1,
                       "the unpack callback ran twice");
    if (length > 0) {
        x->entries[0]->memory->copy(x->entries[0]->data, data, length);
    }
}

static ucs_status_t packed(const cts_transfer_private_t *x, ssize_t result)
{
    if (result < 0) {
        return (ucs_status_t)result;
    }
    cts_transfer_check(x, "AM-05", x->packs == 1,
                       "the pack callback ran %u times", x->packs);
    cts_transfer_check(x, x->info->rule,
                       (size_t)result == x->entries[0]->length,
                       "the call returned %zd, not the length packed", result);
    return UCS_OK;
}

static ucs_status_t call_atomic(cts_transfer_private_t *x, uint64_t address,
                                uct_rkey_t rkey)
{
    const cts_transfer_params_t *p = &x->transfer.params;
    uct_atomic_op_t opcode         = x->info->opcode;
    bool narrow                    = x->info->width == sizeof(uint32_t);
    uct_completion_t *comp         = &x->completion;
    void *result;

    if (x->info->form == CTS_FORM_POST) {
        return narrow ? uct_ep_atomic32_post(p->ep, opcode, p->value, address,
                                             rkey) :
                        uct_ep_atomic64_post(p->ep, opcode, p->value, address,
                                             rkey);
    }
    result = x->entries[0]->data;
    if (opcode == UCT_ATOMIC_OP_CSWAP) {
        return narrow ? uct_ep_atomic_cswap32(p->ep, p->compare, p->value,
                                              address, rkey, result, comp) :
                        uct_ep_atomic_cswap64(p->ep, p->compare, p->value,
                                              address, rkey, result, comp);
    }
    return narrow ? uct_ep_atomic32_fetch(p->ep, opcode, p->value, result,
                                          address, rkey, comp) :
                    uct_ep_atomic64_fetch(p->ep, opcode, p->value, result,
                                          address, rkey, comp);
}

static ucs_status_t call(cts_transfer_private_t *x, const uct_iov_t *iov)
{
    const cts_transfer_params_t *p = &x->transfer.params;
    uct_completion_t *comp         = p->no_completion ? NULL : &x->completion;
    uint64_t address = (p->region != NULL) ? p->region->address + p->offset : 0;
    uct_rkey_t rkey  = (p->region != NULL) ? p->region->rkey : UCT_INVALID_RKEY;
    size_t count     = x->entry_count;
    uint64_t header;

    switch (p->op) {
    case CTS_AM_SHORT:
        cts_pattern_fill(&header, sizeof(header), p->seed, 0);
        return uct_ep_am_short(p->ep, p->id, header, iov->buffer, iov->length);
    case CTS_AM_SHORT_IOV:
        return uct_ep_am_short_iov(p->ep, p->id, iov, count);
    case CTS_AM_BCOPY:
        return packed(x, uct_ep_am_bcopy(p->ep, p->id, pack, x, p->flags));
    case CTS_AM_ZCOPY:
        return uct_ep_am_zcopy(p->ep, p->id, x->header->data, x->header_length,
                               iov, count, p->flags, comp);
    case CTS_PUT_SHORT:
        return uct_ep_put_short(p->ep, iov->buffer, iov->length, address, rkey);
    case CTS_PUT_BCOPY:
        return packed(x, uct_ep_put_bcopy(p->ep, pack, x, address, rkey));
    case CTS_PUT_ZCOPY:
        return uct_ep_put_zcopy(p->ep, iov, count, address, rkey, comp);
    case CTS_GET_SHORT:
        return uct_ep_get_short(p->ep, iov->buffer, iov->length, address, rkey);
    case CTS_GET_BCOPY:
        return uct_ep_get_bcopy(p->ep, unpack, x, p->length, address, rkey,
                                comp);
    case CTS_GET_ZCOPY:
        return uct_ep_get_zcopy(p->ep, iov, count, address, rkey, comp);
    default:
        return call_atomic(x, address, rkey);
    }
}

ucs_status_t cts_transfer_call(cts_transfer_private_t *x)
{
    uct_iov_t iov[CTS_IOV_MAX + 1], copy[CTS_IOV_MAX];
    size_t size = x->entry_count * sizeof(*iov);
    ucs_status_t status;

    for (size_t i = 0; i < x->entry_count; ++i) {
        const cts_buffer_t *entry = x->entries[i];

        iov[i] = (uct_iov_t){entry->data, entry->length, entry->memh, 0, 1};
    }
    /* Whoever reads one entry too many must not find a harmless one. */
    memset(&iov[x->entry_count], CTS_GUARD_LOCAL, sizeof(*iov));
    memcpy(copy, iov, size);

    x->packs   = 0;
    x->in_call = true;
    status     = call(x, iov);
    x->in_call = false;

    cts_transfer_check(x, "RMA-07", memcmp(copy, iov, size) == 0,
                       "the call changed the iov array");
    explicit_bzero(iov, size);
    return status;
}
