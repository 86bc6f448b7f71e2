/* Delivers some messages again, as after a needless retransmission. */
#include "fault.h"

#define ONE_IN   4
#define HELD_MAX 16

typedef struct held {
    fault_message_t messages[HELD_MAX];
    size_t count;
} held_t;

static ucs_status_t query(uct_iface_h iface, uct_iface_attr_t *attr)
{
    ucs_status_t status = next.iface_query(iface, attr);

    if (attr->cap.flags & UCT_IFACE_FLAG_AM_BCOPY) {
        attr->cap.flags |= UCT_IFACE_FLAG_AM_DUP;
    }
    return status;
}

static ucs_status_t receive(fault_message_t *message)
{
    const fault_iface_t *record = fault_iface(message->iface);
    held_t *held                = FAULT_STATE(held_t, message->iface);

    /* An asynchronous handler may be on another thread. */
    if (!(record->handlers[message->id].flags & UCT_CB_FLAG_ASYNC) &&
        (held->count < HELD_MAX) && (fault_random() % ONE_IN == 0)) {
        fault_message_t *copy = &held->messages[held->count++];

        *copy       = *message;
        copy->data  = fault_copy(message->data, message->length);
        copy->flags = 0;
    }
    return next.receive(message);
}

static unsigned progress(uct_iface_h iface)
{
    held_t *held = FAULT_STATE(held_t, iface);
    held_t due   = *held;

    held->count = 0;
    for (size_t i = 0; i < due.count; ++i) {
        next.receive(&due.messages[i]);
        free(due.messages[i].data);
    }
    return due.count + next.iface_progress(iface);
}

static ucs_status_t arm(uct_iface_h iface, unsigned events)
{
    return (FAULT_STATE(held_t, iface)->count > 0) ?
                   UCS_ERR_BUSY :
                   next.iface_event_arm(iface, events);
}

static void close_iface(uct_iface_h iface)
{
    held_t *held = FAULT_STATE(held_t, iface);

    while (held->count > 0) {
        free(held->messages[--held->count].data);
    }
    next.iface_close(iface);
}

FAULT_MODE(duplicate, .on = "self,posix", .depth = FAULT_DEPTH_DUPLICATE,
           .about = "The iface reports AM_DUP, and one message in four comes "
                    "again with the next progress.",
           .hooks = {.iface_query     = query,
                     .receive         = receive,
                     .iface_progress  = progress,
                     .iface_event_arm = arm,
                     .iface_close     = close_iface});
