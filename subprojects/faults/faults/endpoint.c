/* Faults in making, joining and checking endpoints. */
#include "fault.h"

typedef struct link {
    bool is_mute;
    bool has_posted;
    const uint8_t *address;
    uint8_t first_byte;
} link_t;

static ssize_t drop_if_mute(fault_op_t *op)
{
    return FAULT_STATE(link_t, op->ep)->is_mute ? fault_pretend(op) :
                                                  next.post(op);
}

static ucs_status_t create_mute_if(bool is_mute, const uct_ep_params_t *params,
                                   uct_ep_h *ep)
{
    ucs_status_t status = next.ep_create(params, ep);

    if (status == UCS_OK) {
        FAULT_STATE(link_t, *ep)->is_mute = is_mute;
    }
    return status;
}

static bool has_endpoint;

static ucs_status_t note_endpoint(const uct_ep_params_t *params, uct_ep_h *ep)
{
    has_endpoint = true;
    return next.ep_create(params, ep);
}

static ucs_status_t receive_if_connected(fault_message_t *message)
{
    return has_endpoint ? next.receive(message) : UCS_OK;
}

FAULT(receiver_must_connect_back, .rule = "EP-01", .on = "posix",
      .about = "A process that has made no endpoint receives nothing.",
      .hooks = {.ep_create = note_endpoint, .receive = receive_if_connected});

static ucs_status_t join_second_badly(uct_ep_h ep,
                                      const uct_device_addr_t *device,
                                      const uct_ep_addr_t *address)
{
    FAULT_STATE(link_t, ep)->is_mute = FAULT_NTH(2);
    return next.ep_connect_to_ep(ep, device, address);
}

FAULT(second_pair_is_mute, .rule = "EP-02", .on = "tcp",
      .about = "The second endpoint that is joined to another sends nothing.",
      .hooks = {.ep_connect_to_ep = join_second_badly, .post = drop_if_mute});

static ucs_status_t overrun_address(uct_ep_h ep, uct_ep_addr_t *address)
{
    ((uint8_t *)address)[fault_iface(ep->iface)->attr.ep_addr_len] = 0;
    return next.ep_get_address(ep, address);
}

FAULT(endpoint_address_is_a_byte_longer, .rule = "EP-03", .on = "tcp",
      .about                = "uct_ep_get_address writes one byte too many.",
      .hooks.ep_get_address = overrun_address);

static ucs_status_t keep_address(const uct_ep_params_t *params, uct_ep_h *ep)
{
    ucs_status_t status    = next.ep_create(params, ep);
    const uint8_t *address = (const uint8_t *)params->iface_addr;

    if (status == UCS_OK) {
        *FAULT_STATE(link_t, *ep) =
                (link_t){.address = address, .first_byte = *address};
    }
    return status;
}

static ssize_t read_address_late(fault_op_t *op)
{
    link_t *link = FAULT_STATE(link_t, op->ep);

    if (!link->has_posted) {
        link->has_posted = true;
        link->is_mute    = *link->address != link->first_byte;
    }
    return drop_if_mute(op);
}

FAULT(address_is_read_at_first_send, .rule = "EP-04", .on = "posix",
      .about = "An endpoint reads the caller's address only when it first "
               "sends.",
      .hooks = {.ep_create = keep_address, .post = read_address_late});

static ucs_status_t mute_loop(const uct_ep_params_t *params, uct_ep_h *ep)
{
    size_t length = fault_iface(params->iface)->attr.iface_addr_len;
    void *own     = alloca(length);

    next.iface_get_address(params->iface, own);
    return create_mute_if(memcmp(own, params->iface_addr, length) == 0, params,
                          ep);
}

FAULT(endpoint_to_itself_is_mute, .rule = "EP-05", .on = "posix",
      .about = "An endpoint to its own iface sends nothing.",
      .hooks = {.ep_create = mute_loop, .post = drop_if_mute});

static bool is_forming;

static ucs_status_t start_forming(const uct_ep_params_t *params, uct_ep_h *ep)
{
    is_forming = true;
    return next.ep_create(params, ep);
}

static unsigned finish_forming(uct_iface_h iface)
{
    is_forming = false;
    return next.iface_progress(iface);
}

static ssize_t drop_if_forming(fault_op_t *op)
{
    return is_forming ? fault_pretend(op) : next.post(op);
}

FAULT(send_before_progress_is_lost, .rule = "EP-06", .on = "tcp",
      .about = "A send between uct_ep_create and the next progress is lost.",
      .hooks = {.ep_create      = start_forming,
                .iface_progress = finish_forming,
                .post           = drop_if_forming});

static ucs_status_t offer_paths(uct_iface_h iface, uct_iface_attr_t *attr)
{
    ucs_status_t status = next.iface_query(iface, attr);

    attr->dev_num_paths = 3;
    return status;
}

static ucs_status_t mute_last_path(const uct_ep_params_t *params, uct_ep_h *ep)
{
    uct_ep_params_t plain = *params;

    plain.field_mask &= ~UCT_EP_PARAM_FIELD_PATH_INDEX;
    return create_mute_if((plain.field_mask != params->field_mask) &&
                                  (params->path_index == 2),
                          &plain, ep);
}

FAULT(last_path_is_mute, .rule = "EP-08", .on = "posix",
      .about = "The last of three paths carries nothing.",
      .hooks = {.iface_query = offer_paths,
                .ep_create   = mute_last_path,
                .post        = drop_if_mute});

static void lose_if_cancelled(fault_op_t *op, ucs_status_t status)
{
    if (status == UCS_OK) {
        fault_complete(op->comp, status);
    }
}

static ssize_t watch_cancellation(fault_op_t *op)
{
    return fault_post_watched(next.post, op, lose_if_cancelled);
}

FAULT(destroy_completes_nothing, .rule = "EP-10", .on = "tcp",
      .about = "Zero-copy messages that a destroy cuts off never complete.",
      .hooks.post = watch_cancellation);

static ucs_status_t check_by_message(uct_ep_h ep, unsigned flags,
                                     uct_completion_t *comp)
{
    next.post(&(fault_op_t){FAULT_AM_SHORT, ep, .id = UCT_AM_ID_MAX - 1,
                            .buffer = &flags});
    return next.ep_check(ep, flags, comp);
}

FAULT(check_sends_a_message, .rule = "EP-11", .on = "tcp",
      .about = "uct_ep_check shows at the peer as a message of the last id.",
      .hooks.ep_check = check_by_message);

static ucs_status_t forget_check_completion(uct_ep_h ep, unsigned flags,
                                            uct_completion_t *comp)
{
    ucs_status_t status = next.ep_check(ep, flags, NULL);

    return ((status == UCS_OK) && (comp != NULL)) ? UCS_INPROGRESS : status;
}

FAULT(check_never_completes, .rule = "EP-12", .on = "cma",
      .about = "uct_ep_check gives INPROGRESS, and never calls its completion.",
      .hooks.ep_check = forget_check_completion);
