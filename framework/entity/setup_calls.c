#include "entity/setup_calls.h"

#include "rank/rank.h"

#include <uct-cts/v2.h>

/* Room for UCP's receive descriptor and the header that it may put in front. */
#define UCP_HEADROOM 80

/* UCP's 20 s at about 3 GHz. UCX does not export the rate of its clock. */
#define UCP_KEEPALIVE_TICKS CTS_BIT(36)

static CTS_PER_JOB bool as_ucp;

void cts_setup_as_ucp(void)
{
    as_ucp = true;
}

/* A case that waits for events passes a callback of its own. */
static void ignore_event(void *arg, unsigned flags)
{
}

#define COMPLETE(_prefix, _bit, _field, _value) \
    if (!(params->field_mask & _prefix##_PARAM_FIELD_##_bit)) { \
        params->field_mask |= _prefix##_PARAM_FIELD_##_bit; \
        params->_field = (_value); \
    }

void cts_complete_iface_params(uct_iface_params_t *params)
{
    if (!as_ucp) {
        return;
    }
    COMPLETE(UCT_IFACE, ERR_HANDLER_FLAGS, err_handler_flags, UCT_CB_FLAG_ASYNC)
    COMPLETE(UCT_IFACE, RX_HEADROOM, rx_headroom, UCP_HEADROOM)
    COMPLETE(UCT_IFACE, KEEPALIVE_INTERVAL, keepalive_interval,
             UCP_KEEPALIVE_TICKS)
    COMPLETE(UCT_IFACE, ASYNC_EVENT_CB, async_event_cb, ignore_event)
    COMPLETE(UCT_IFACE, ASYNC_EVENT_ARG, async_event_arg, NULL)
    COMPLETE(UCT_IFACE, STATS_ROOT, stats_root, NULL)
    COMPLETE(UCT_IFACE, CPU_MASK, cpu_mask, (ucs_cpu_set_t){{0}})
#if UCT_API >= UCT_VERSION(1, 13)
    COMPLETE(UCT_IFACE, FEATURES, features, UCT_IFACE_FEATURE_LAST - 1)
#endif
}

void cts_complete_ep_params(uct_ep_params_t *params, const cts_address_t *peer)
{
    if (!as_ucp) {
        return;
    }
    COMPLETE(UCT_EP, PATH_INDEX, path_index, 0)
#if UCT_API >= UCT_VERSION(1, 18)
    if (peer != NULL) {
        COMPLETE(UCT_EP, IFACE_ADDR_LENGTH, iface_addr_length,
                 peer->iface_length)
    }
#endif
}

static bool ask_reachable(cts_entity_t *entity, const cts_address_t *peer)
{
    const void *device =
            (entity->attr.device_addr_len > 0) ? peer->device : NULL;
    const void *iface = (entity->attr.iface_addr_len > 0) ? peer->iface : NULL;

#if CTS_V2_SINCE(1, 16)
    if (as_ucp) {
        uct_iface_is_reachable_params_t params = {
                .field_mask = UCT_IFACE_IS_REACHABLE_FIELD_DEVICE_ADDR |
                              UCT_IFACE_IS_REACHABLE_FIELD_IFACE_ADDR,
                .device_addr = device,
                .iface_addr  = iface};

#if CTS_V2_SINCE(1, 18)
        params.field_mask |= UCT_IFACE_IS_REACHABLE_FIELD_DEVICE_ADDR_LENGTH |
                             UCT_IFACE_IS_REACHABLE_FIELD_IFACE_ADDR_LENGTH;
        params.device_addr_length = peer->device_length;
        params.iface_addr_length  = peer->iface_length;
#endif
        return uct_iface_is_reachable_v2(entity->iface, &params) != 0;
    }
#endif
    return uct_iface_is_reachable(entity->iface, device, iface) != 0;
}

bool cts_is_reachable(cts_entity_t *entity, const cts_address_t *peer)
{
    bool reachable = ask_reachable(entity, peer) ||
                     (cts_relieve() && ask_reachable(entity, peer));

    if (!reachable && (cts_process_boundary() != NULL)) {
        cts_skip("wrapped-unreachable",
                 "does not reach across the boundary that --wrap made: %s",
                 cts_process_boundary());
    }
    return reachable;
}

ucs_status_t cts_try_connect_to_ep(uct_ep_h ep, const cts_address_t *peer)
{
    const void *device = peer->device, *address = peer->ep;

#if CTS_V2_SINCE(1, 14)
    if (as_ucp) {
        uct_ep_connect_to_ep_params_t params = {
                .field_mask =
                        UCT_EP_CONNECT_TO_EP_PARAM_FIELD_DEVICE_ADDR_LENGTH |
                        UCT_EP_CONNECT_TO_EP_PARAM_FIELD_EP_ADDR_LENGTH,
                .device_addr_length = peer->device_length,
                .ep_addr_length     = peer->ep_length};

        return uct_ep_connect_to_ep_v2(ep, device, address, &params);
    }
#endif
    return uct_ep_connect_to_ep(ep, device, address);
}

uct_mem_h cts_mem_reg(uct_md_h md, void *address, size_t length,
                      unsigned access, ucs_memory_type_t type)
{
    uct_mem_h memh;

#if CTS_V2_SINCE(1, 14)
    if (as_ucp) {
        uct_md_mem_reg_params_t params = {
                .field_mask = UCT_MD_MEM_REG_FIELD_FLAGS |
                              UCT_MD_MEM_REG_FIELD_DMABUF_FD |
                              UCT_MD_MEM_REG_FIELD_DMABUF_OFFSET,
                .flags     = access,
                .dmabuf_fd = UCT_DMABUF_FD_INVALID};

#if CTS_V2_SINCE(1, 22)
        params.field_mask |= UCT_MD_MEM_REG_FIELD_MEM_TYPE;
        params.mem_type = type;
#endif
        cts_check_ok("MD-09",
                     uct_md_mem_reg_v2(md, address, length, &params, &memh));
        return memh;
    }
#endif
    cts_check_retried("MD-09",
                      uct_md_mem_reg(md, address, length, access, &memh));
    return memh;
}

void cts_mem_dereg(uct_md_h md, uct_mem_h memh)
{
#if CTS_V2_SINCE(1, 12)
    if (as_ucp) {
        uct_md_mem_dereg_params_t params = {
                .field_mask = UCT_MD_MEM_DEREG_FIELD_MEMH, .memh = memh};

        cts_check_ok("MD-09", uct_md_mem_dereg_v2(md, &params));
        return;
    }
#endif
    cts_check_ok("MD-09", uct_md_mem_dereg(md, memh));
}

ucs_status_t cts_try_mkey_pack(uct_md_h md, const cts_buffer_t *buffer,
                               void *packed)
{
#if CTS_V2_SINCE(1, 13)
    if (as_ucp) {
        uct_md_mkey_pack_params_t params = {
                .field_mask = UCT_MD_MKEY_PACK_FIELD_FLAGS};

        return CTS_MKEY_PACK_V2(md, buffer->memh, buffer->data, buffer->length,
                                &params, packed);
    }
#endif
    return uct_md_mkey_pack(md, buffer->memh, packed);
}

void cts_rkey_unpack(uct_component_h component, const void *packed,
                     uct_rkey_bundle_t *bundle)
{
#if CTS_V2_SINCE(1, 19)
    if (as_ucp) {
        uct_rkey_unpack_params_t params = {
                .field_mask = UCT_RKEY_UNPACK_FIELD_SYS_DEVICE,
                .sys_device = UCS_SYS_DEVICE_ID_UNKNOWN};

        cts_check_ok("MD-16",
                     uct_rkey_unpack_v2(component, packed, &params, bundle));
        return;
    }
#endif
    cts_check_retried("MD-16", uct_rkey_unpack(component, packed, bundle));
}
