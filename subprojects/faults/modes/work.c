#include "modes/work.h"

#define WITHIN(_limits, _short) \
    ((op->kind & FAULT_ZCOPY) ? \
             ((length >= (_limits).min_zcopy) && \
              (length <= (_limits).max_zcopy) && \
              (op->iovcnt <= (_limits).max_iov)) : \
             (length <= ((op->kind & (_short)) ? (_limits).max_short : \
                                                 (_limits).max_bcopy)))

bool work_can_wait(const fault_op_t *op)
{
    const uct_iface_attr_t *attr = &fault_iface(op->ep->iface)->attr;
    size_t length                = fault_length(op);

    if (op->kind & FAULT_AM) {
        return (op->id < UCT_AM_ID_MAX) &&
               (op->header_length <= attr->cap.am.max_hdr) &&
               (op->iovcnt <= attr->cap.am.max_iov) &&
               WITHIN(attr->cap.am, FAULT_AM_SHORT | FAULT_AM_SHORT_IOV);
    }
    if (op->kind & FAULT_PUT) {
        return WITHIN(attr->cap.put, FAULT_PUT_SHORT);
    }
    if (op->kind & FAULT_GET) {
        return (op->kind != FAULT_GET_SHORT) && WITHIN(attr->cap.get, 0);
    }
    return true;
}

static size_t pack_again(void *destination, void *arg)
{
    const work_t *work = arg;

    memcpy(destination, work->bytes, work->packed);
    return work->packed;
}

work_t *work_create(work_type_t type, const fault_op_t *op, void *room)
{
    size_t entries = (op->kind & FAULT_ZCOPY) ? op->iovcnt : 0;
    work_t *work   = fault_alloc(sizeof(*work) + (entries * sizeof(uct_iov_t)));

    work->type = type;
    work->op   = *op;
    if (op->kind & FAULT_PACKED) {
        work->packed  = fault_gather(op, room);
        work->bytes   = fault_copy(room, work->packed);
        work->op.pack = pack_again;
        work->op.arg  = work;
    } else if (op->kind & FAULT_ZCOPY) {
        work->op.header = work->bytes =
                fault_copy(op->header, op->header_length);
        fault_own_iov(&work->op, work->iov);
    } else if (op->kind == FAULT_AM_SHORT_IOV) {
        work->bytes  = fault_alloc(fault_length(op));
        work->entry  = (uct_iov_t){work->bytes, fault_gather(op, work->bytes),
                                   .count = 1};
        work->op.iov = &work->entry;
        work->op.iovcnt = 1;
    } else if (op->kind & (FAULT_AM_SHORT | FAULT_PUT_SHORT)) {
        work->op.buffer = work->bytes = fault_copy(op->buffer, op->length);
    }
    return work;
}

ucs_status_t work_issue(work_t *work, const fault_calls_t *below)
{
    fault_op_t op = work->op;
    ssize_t result;

    switch (work->type) {
    case WORK_FENCE:
        return below->ep_fence(op.ep, op.flags);
    case WORK_FLUSH:
        return below->ep_flush(op.ep, op.flags, op.comp);
    default:
        result = below->post(&op);
        if (result == UCS_ERR_NO_MEMORY) {
            /* The operation was accepted, so it has to wait for that too. */
            return UCS_ERR_NO_RESOURCE;
        }
        return ((op.kind & FAULT_PACKED) && (result >= 0)) ? UCS_OK : result;
    }
}

void work_finish(work_t *work, ucs_status_t status)
{
    uct_completion_t *comp = work->op.comp;

    free(work->bytes);
    free(work);
    if (status != UCS_INPROGRESS) {
        fault_complete(comp, status);
    }
}
