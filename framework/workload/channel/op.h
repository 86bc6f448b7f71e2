/*
 * An operation of a channel: a bare call on a span of any kind of memory. It
 * has none of the checks of a cts_transfer_t, so that it can also be timed.
 */
#ifndef CTS_CHANNEL_OP_H
#define CTS_CHANNEL_OP_H

#include "traffic/dispatch.h"
#include "workload/channel/forms.h"

typedef struct cts_channel_op {
    cts_call_t call;            /* Its `comp` is a cts_inflight_counter() */
    const cts_memory_t *memory; /* The kind of `call.local` */
} cts_channel_op_t;

size_t cts_channel_op_pack(void *destination, void *op);
void cts_channel_op_unpack(void *op, const void *data, size_t length);

/* Makes the call once, and gives UCS_OK if it was accepted. A get_bcopy uses
 * `op` until it completes. */
static inline __attribute__((always_inline)) ucs_status_t
cts_channel_op_post(cts_channel_op_t *op)
{
    cts_bcopy_t bcopy   = {cts_channel_op_pack, cts_channel_op_unpack, op};
    ucs_status_t status = cts_dispatch(&op->call, &bcopy);

    if (status == UCS_INPROGRESS) {
        ++op->call.comp->count;
        return UCS_OK;
    }
    return status;
}

/* The same, in the form that suits its length. An active message may have a
 * header of any length. */
ucs_status_t cts_channel_op_send(cts_channel_op_t *op,
                                 const cts_forms_t *forms);

#endif
