/* Faults in the v2 calls that connect, query and invalidate an endpoint. */
#include "fault.h"

#if FAULT_V2_SINCE(1, 12)

static ucs_status_t give_local_as_remote(uct_ep_h ep, uct_ep_attr_t *attr)
{
    uct_ep_attr_t local = {.field_mask = UCT_EP_ATTR_FIELD_LOCAL_SOCKADDR};
    ucs_status_t status = next.ep_query(ep, attr);

    if ((attr->field_mask & UCT_EP_ATTR_FIELD_REMOTE_SOCKADDR) &&
        (next.ep_query(ep, &local) == UCS_OK)) {
        attr->remote_address = local.local_address;
    }
    return status;
}

FAULT(remote_address_is_local, .rule = "V2-24", .on = "tcp",
      .about          = "A connection's remote address is its local one.",
      .hooks.ep_query = give_local_as_remote);

static ucs_status_t query_nothing(uct_ep_h ep, uct_ep_attr_t *attr)
{
    return UCS_OK;
}

FAULT(endpoint_query_is_empty, .rule = "V2-25", .on = "tcp",
      .about          = "uct_ep_query gives OK and writes nothing.",
      .hooks.ep_query = query_nothing);

#endif

#if FAULT_V2_SINCE(1, 14)

static ucs_status_t
connect_without_lengths(uct_ep_h ep, const uct_device_addr_t *device,
                        const uct_ep_addr_t *address,
                        const uct_ep_connect_to_ep_params_t *params)
{
    return (params->field_mask != 0) ?
                   UCS_ERR_INVALID_PARAM :
                   next.ep_connect_to_ep_v2(ep, device, address, params);
}

FAULT(connect_refuses_lengths, .rule = "V2-12", .on = "tcp",
      .about = "An endpoint connects only if it is given no lengths.",
      .hooks.ep_connect_to_ep_v2 = connect_without_lengths);

#endif

#if FAULT_V2_SINCE(1, 16)

static int deny(uct_ep_h ep, const uct_ep_is_connected_params_t *params)
{
    return 0;
}

FAULT(connected_to_nobody, .rule = "V2-09", .on = "posix",
      .about                 = "uct_ep_is_connected is always false.",
      .hooks.ep_is_connected = deny);

static int claim(uct_ep_h ep, const uct_ep_is_connected_params_t *params)
{
    return 1;
}

FAULT(connected_to_any_iface, .rule = "V2-10", .on = "posix",
      .about = "An endpoint is connected to each iface of its peer.",
      .hooks.ep_is_connected = claim);

FAULT(connected_to_any_process, .rule = "V2-11", .on = "cma",
      .about                 = "An endpoint is connected to each process.",
      .hooks.ep_is_connected = claim);

#endif

#if FAULT_V2_SINCE(1, 21)

static ucs_status_t invalidate_nothing(uct_ep_h ep,
                                       const uct_ep_invalidate_params_t *params)
{
    return UCS_OK;
}

FAULT(invalid_endpoint_works, .rule = "V2-26", .on = "posix",
      .about               = "uct_ep_invalidate gives OK and does nothing.",
      .hooks.ep_invalidate = invalidate_nothing);

#endif
