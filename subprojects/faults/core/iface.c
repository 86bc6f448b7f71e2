/*
 * The record of each open iface, and the callbacks that lead from it up through
 * the layers.
 */
#include "core/core.h"

/* Only a connection manager uses ep_disconnect and cm_ep_conn_notify. So in a
 * transport's table the first can be this mark and the second hold the record,
 * which each operation then finds without a lock. */
static ucs_status_t has_record(uct_ep_h ep, unsigned flags)
{
    return UCS_ERR_UNSUPPORTED;
}

static void attach(uct_iface_h iface, fault_iface_private_t *own)
{
    iface->ops.ep_disconnect     = has_record;
    iface->ops.cm_ep_conn_notify = (void *)own;
}

fault_iface_t *fault_iface(uct_iface_h iface)
{
    return (iface->ops.ep_disconnect == has_record) ?
                   (void *)iface->ops.cm_ep_conn_notify :
                   NULL;
}

static ucs_status_t on_error(void *arg, uct_ep_h ep, ucs_status_t status)
{
    return fault_upward.error(((fault_iface_t *)arg)->iface, ep, status);
}

static ucs_status_t error(uct_iface_h iface, uct_ep_h ep, ucs_status_t status)
{
    const uct_iface_params_t *params = &fault_iface(iface)->params;

    return params->err_handler(params->err_handler_arg, ep, status);
}

static ucs_status_t on_message(void *arg, void *data, size_t length,
                               unsigned flags)
{
    struct fault_handler *handler = arg;
    fault_message_t message       = {handler->owner->iface,
                                     handler - handler->owner->handlers, data, length,
                                     flags};

    return fault_upward.receive(&message);
}

static ucs_status_t receive(fault_message_t *message)
{
    const struct fault_handler *handler =
            &fault_iface(message->iface)->handlers[message->id];

    return (handler->callback == NULL) ?
                   UCS_OK :
                   handler->callback(handler->arg, message->data,
                                     message->length, message->flags);
}

static ucs_status_t set_am_handler(uct_iface_h iface, uint8_t id,
                                   uct_am_callback_t callback, void *arg,
                                   uint32_t flags)
{
    fault_iface_t *record = fault_iface(iface);
    ucs_status_t status;

    if (id >= UCT_AM_ID_MAX) {
        return fault_real.iface_set_am_handler(iface, id, callback, arg, flags);
    }
    status = fault_real.iface_set_am_handler(
            iface, id, (callback != NULL) ? on_message : NULL,
            &record->handlers[id], flags);
    if (status == UCS_OK) {
        record->handlers[id] =
                (struct fault_handler){record, callback, arg, flags};
    }
    return status;
}

#define KEEP(_bit, _field) \
    if (params->field_mask & UCT_IFACE_PARAM_FIELD_##_bit) { \
        kept._field = params->_field; \
    }

static uct_iface_params_t keep_params(const uct_iface_params_t *params)
{
    uct_iface_params_t kept = {.field_mask = params->field_mask};

    KEEP(CPU_MASK, cpu_mask)
    KEEP(OPEN_MODE, open_mode)
    KEEP(RX_HEADROOM, rx_headroom)
    KEEP(ERR_HANDLER, err_handler)
    KEEP(ERR_HANDLER_ARG, err_handler_arg)
    KEEP(ERR_HANDLER_FLAGS, err_handler_flags)
    KEEP(HW_TM_EAGER_CB, eager_cb)
    KEEP(HW_TM_EAGER_ARG, eager_arg)
    KEEP(HW_TM_RNDV_CB, rndv_cb)
    KEEP(HW_TM_RNDV_ARG, rndv_arg)
    KEEP(ASYNC_EVENT_CB, async_event_cb)
    KEEP(ASYNC_EVENT_ARG, async_event_arg)
    KEEP(KEEPALIVE_INTERVAL, keepalive_interval)
    KEEP(AM_ALIGNMENT, am_alignment)
    KEEP(AM_ALIGN_OFFSET, am_align_offset)
#if UCT_API >= UCT_VERSION(1, 13)
    KEEP(FEATURES, features)
#endif
    return kept;
}

static unsigned progress(void *iface)
{
    return fault_top.iface_progress(iface);
}

/* A transport that ignores enabling and disabling is not polled while it is
 * idle, but a layer may have work even then. */
static void ensure_progress(fault_iface_private_t *own)
{
    if ((fault_top.iface_progress != fault_bottom.iface_progress) &&
        (own->ops.iface_progress_enable == own->ops.iface_progress_disable)) {
        uct_worker_progress_register_safe(own->public.worker, progress,
                                          own->public.iface, 0,
                                          &own->progress_id);
    }
}

static ucs_status_t iface_open(uct_md_h md, uct_worker_h worker,
                               const uct_iface_params_t *params,
                               const uct_iface_config_t *config,
                               uct_iface_h *iface)
{
    fault_iface_private_t *own = fault_alloc(sizeof(*own));
    fault_iface_t *record      = &own->public;
    uct_iface_params_t passed  = *params;
    ucs_status_t status;

    record->params = keep_params(params);
    if (record->params.err_handler != NULL) {
        passed.field_mask |= UCT_IFACE_PARAM_FIELD_ERR_HANDLER_ARG;
        passed.err_handler     = on_error;
        passed.err_handler_arg = record;
    }
    status = fault_real.iface_open(md, worker, &passed, config, iface);
    if (status != UCS_OK) {
        free(own);
        return status;
    }

    record->iface  = *iface;
    record->md     = md;
    record->worker = worker;
    uct_iface_query(*iface, &record->attr);
    own->ops         = (*iface)->ops;
    own->tasks_id    = UCS_CALLBACKQ_ID_NULL;
    own->progress_id = UCS_CALLBACKQ_ID_NULL;
    pthread_mutex_init(&own->lock, NULL);

    attach(*iface, own);
    fault_ops_patch(&(*iface)->ops);
    fault_slots_patch_iface(*iface);
    fault_choose(*iface);
    ensure_progress(own);
    return UCS_OK;
}

static void iface_close(uct_iface_h iface)
{
    fault_iface_private_t *own = fault_private(iface);

    /* The transport may go through its table while it closes. */
    iface->ops = own->ops;
    attach(iface, own);
    uct_worker_progress_unregister_safe(own->public.worker, &own->progress_id);
    fault_drop_tasks(own);
    fault_slots_restore(iface);
    fault_forget(iface);
    fault_real.iface_close(iface);
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): kept in a function slot */
    free(own);
}

void fault_iface_init(void)
{
    fault_bottom.iface_open           = iface_open;
    fault_bottom.iface_close          = iface_close;
    fault_bottom.iface_set_am_handler = set_am_handler;
    fault_bottom.receive              = receive;
    fault_bottom.error                = error;
}
