/* Faults in setting handlers and the tracer. */
#include "fault.h"

#define HANDLER_HOOK(_name) \
    static ucs_status_t _name(uct_iface_h iface, uint8_t id, \
                              uct_am_callback_t callback, void *arg, \
                              uint32_t flags)

HANDLER_HOOK(share_table)
{
    static uct_iface_h first;

    first = first ?: iface;
    next.iface_set_am_handler(first, id, callback, arg, flags);
    return next.iface_set_am_handler(iface, id, callback, arg, flags);
}

FAULT(ifaces_share_handlers, .rule = "AM-09", .on = "self", .cases = "am/ids",
      .about = "A handler is also set on the first iface of the process.",
      .hooks.iface_set_am_handler = share_table);

HANDLER_HOOK(keep_former_argument)
{
    const struct fault_handler *former =
            &fault_iface(iface)->handlers[id % UCT_AM_ID_MAX];

    return next.iface_set_am_handler(
            iface, id, callback,
            (former->callback == callback) ? former->arg : arg, flags);
}

FAULT(same_handler_keeps_old_argument, .rule = "AM-10", .on = "self",
      .cases = "am/replace",
      .about = "Setting the same function again leaves the former argument.",
      .hooks.iface_set_am_handler = keep_former_argument);

HANDLER_HOOK(ignore_removal)
{
    return (callback == NULL) ?
                   UCS_OK :
                   next.iface_set_am_handler(iface, id, callback, arg, flags);
}

FAULT(handler_cannot_be_removed, .rule = "AM-10", .on = "self",
      .cases                      = "am/no_handler",
      .about                      = "Setting NULL leaves the handler in place.",
      .hooks.iface_set_am_handler = ignore_removal);

HANDLER_HOOK(accept_one_id_too_many)
{
    return (id == UCT_AM_ID_MAX) ?
                   UCS_OK :
                   next.iface_set_am_handler(iface, id, callback, arg, flags);
}

FAULT(id_max_is_accepted, .rule = "AM-11", .on = "self",
      .cases = "am/handler_refused",
      .about = "A handler is accepted for the id UCT_AM_ID_MAX.",
      .hooks.iface_set_am_handler = accept_one_id_too_many);

HANDLER_HOOK(accept_any_flags)
{
    return next.iface_set_am_handler(iface, id, callback, arg,
                                     flags | UCT_CB_FLAG_ASYNC);
}

FAULT(sync_handler_is_accepted, .rule = "AM-11", .on = "cma",
      .cases = "am/handler_refused",
      .about = "A synchronous handler is accepted without CB_SYNC.",
      .hooks.iface_set_am_handler = accept_any_flags);

static struct {
    void *data;
    size_t length;
} parked[UCT_AM_ID_MAX];

static ucs_status_t park(void *arg, void *data, size_t length, unsigned flags)
{
    uintptr_t id = (uintptr_t)arg;

    free(parked[id].data);
    parked[id].data   = fault_copy(data, length);
    parked[id].length = length;
    return UCS_OK;
}

HANDLER_HOOK(deliver_parked)
{
    if (callback == NULL) {
        return next.iface_set_am_handler(iface, id, park, (void *)(uintptr_t)id,
                                         flags);
    }
    if ((id < UCT_AM_ID_MAX) && (parked[id].data != NULL)) {
        callback(arg, parked[id].data, parked[id].length, 0);
        free(parked[id].data);
        parked[id].data = NULL;
    }
    return next.iface_set_am_handler(iface, id, callback, arg, flags);
}

FAULT(unhandled_message_is_kept, .rule = "AM-12", .on = "self",
      .cases = "am/no_handler",
      .about = "A message that finds no handler goes to the next one that is "
               "set.",
      .hooks.iface_set_am_handler = deliver_parked);

static struct {
    uct_am_tracer_t call;
    void *arg;
} tracer;

static ucs_status_t keep_tracer(uct_iface_h iface, uct_am_tracer_t call,
                                void *arg)
{
    if (call != NULL) {
        tracer.call = call;
        tracer.arg  = arg;
    }
    return next.iface_set_am_tracer(iface, call, arg);
}

static ucs_status_t trace(fault_message_t *message, uint8_t id)
{
    char text[64];

    if (tracer.call != NULL) {
        tracer.call(tracer.arg, UCT_AM_TRACE_TYPE_RECV, id, message->data,
                    message->length, text, sizeof(text));
    }
    return next.receive(message);
}

static ucs_status_t trace_truly(fault_message_t *message)
{
    return trace(message, message->id);
}

FAULT(tracer_cannot_be_removed, .rule = "AM-22", .on = "self",
      .cases = "am/tracer",
      .about = "A tracer is still called after NULL was set.",
      .hooks = {.iface_set_am_tracer = keep_tracer, .receive = trace_truly});

static ucs_status_t trace_as_id_0(fault_message_t *message)
{
    return trace(message, 0);
}

FAULT(tracer_sees_id_0, .rule = "AM-22", .on = "self", .cases = "am/tracer",
      .about = "The tracer is told that each message has id 0.",
      .hooks = {.iface_set_am_tracer = keep_tracer, .receive = trace_as_id_0});
