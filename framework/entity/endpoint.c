#include "entity/entity.h"

#include <string.h>
#include <uct-cts/gpu.h>

/* Fills the unused part of an address, where a getter must not write. */
#define ADDRESS_GUARD 0xa7

static void check_address(const char *rule, const char *name,
                          const uint8_t *address, size_t length)
{
    if (length > CTS_ADDRESS_MAX) {
        cts_broken("the %s address has %zu bytes; the suite's limit is %d",
                   name, length, CTS_ADDRESS_MAX);
    }
    for (size_t i = length; i < CTS_ADDRESS_MAX; ++i) {
        cts_check(rule, "address-overrun", address[i] == ADDRESS_GUARD,
                  "byte %zu of the %s address was written; its length is %zu",
                  i, name, length);
    }
}

void cts_address_get(cts_entity_t *entity, uct_ep_h ep, cts_address_t *address)
{
    const uct_iface_attr_t *attr = &entity->attr;

    memset(address, ADDRESS_GUARD, sizeof(*address));
    address->device_length = attr->device_addr_len;
    address->iface_length  = attr->iface_addr_len;
    address->ep_length     = (ep != NULL) ? attr->ep_addr_len : 0;
    cts_check_retried("IFACE-11",
                      uct_iface_get_device_address(entity->iface,
                                                   (void *)address->device));
    check_address("IFACE-11", "device", address->device, attr->device_addr_len);

    if (cts_has(entity, UCT_IFACE_FLAG_CONNECT_TO_IFACE) ||
        (attr->iface_addr_len > 0)) {
        cts_check_retried(
                "IFACE-11",
                uct_iface_get_address(entity->iface, (void *)address->iface));
        check_address("IFACE-11", "iface", address->iface,
                      attr->iface_addr_len);
    }
    if (ep != NULL) {
        cts_check_retried("EP-03", uct_ep_get_address(ep, (void *)address->ep));
        check_address("EP-03", "endpoint", address->ep, attr->ep_addr_len);
    }
}

bool cts_may_reach(cts_entity_t *entity, const cts_address_t *peer)
{
    cts_address_t own;

    if (cts_is_reachable(entity, peer)) {
        return true;
    }
    cts_address_get(entity, NULL, &own);
    /* A GPU's transport may rightly reach only other processes. */
    return !cts_resource_is_gpu(entity->resource) &&
           !cts_is_reachable(entity, &own);
}

void cts_ep_adopt(cts_entity_t *entity, uct_ep_h ep)
{
    cts_entity_private_t *own = cts_entity_private(entity);

    *CTS_APPEND(own->eps, own->ep_count) = ep;
}

static ucs_status_t create_ep(cts_entity_t *entity, const cts_address_t *peer,
                              cts_choice_t path_index, uct_ep_h *ep_p)
{
    uct_ep_params_t params = {.field_mask = UCT_EP_PARAM_FIELD_IFACE,
                              .iface      = entity->iface};
    ucs_status_t status;
    uct_ep_h ep;

    if (peer != NULL) {
        params.field_mask |=
                UCT_EP_PARAM_FIELD_DEV_ADDR | UCT_EP_PARAM_FIELD_IFACE_ADDR;
        params.dev_addr   = (const void *)peer->device;
        params.iface_addr = (const void *)peer->iface;
    }
    if (path_index.plus_one != 0) {
        params.field_mask |= UCT_EP_PARAM_FIELD_PATH_INDEX;
        params.path_index = path_index.plus_one - 1;
    }
    cts_complete_ep_params(&params, peer);
    status = uct_ep_create(&params, &ep);
    if (status == UCS_OK) {
        cts_ep_adopt(entity, ep);
        *ep_p = ep;
    }
    return status;
}

uct_ep_h cts_ep_open_path(cts_entity_t *entity, const cts_address_t *peer,
                          cts_choice_t path_index)
{
    uct_ep_h ep = NULL;

    cts_compare_status((peer != NULL) ? "EP-01" : "EP-02", "uct_ep_create",
                       CTS_RETRIED(create_ep(entity, peer, path_index, &ep)),
                       UCS_OK);
    return ep;
}

uct_ep_h cts_ep_open(cts_entity_t *entity, const cts_address_t *peer)
{
    return cts_ep_open_path(entity, peer, (cts_choice_t){0});
}

void cts_ep_connect_to_ep(uct_ep_h ep, const cts_address_t *peer)
{
    cts_compare_status("EP-02", "uct_ep_connect_to_ep",
                       cts_try_connect_to_ep(ep, peer), UCS_OK);
}

ucs_status_t cts_ep_try_open(cts_entity_t *entity, const cts_address_t *peer,
                             cts_mode_t mode, uct_ep_h *ep_p)
{
    ucs_status_t status;
    uct_ep_h ep;

    if (mode == CTS_TO_IFACE) {
        return create_ep(entity, peer, (cts_choice_t){0}, ep_p);
    }
    ep     = cts_ep_open(entity, NULL);
    status = cts_try_connect_to_ep(ep, peer);
    if (status == UCS_OK) {
        *ep_p = ep;
    } else {
        cts_ep_close(entity, ep);
    }
    return status;
}

void cts_ep_close(cts_entity_t *entity, uct_ep_h ep)
{
    cts_entity_private_t *own = cts_entity_private(entity);

    for (size_t i = own->ep_count; i-- > 0;) {
        if (own->eps[i] == ep) {
            own->eps[i] = own->eps[--own->ep_count];
            break;
        }
    }
    uct_ep_destroy(ep);
}

void cts_ep_flush(uct_ep_h ep)
{
    cts_await_ok("FLUSH-02", "await-ep-flush", "uct_ep_flush to give OK",
                 uct_ep_flush(ep, 0, NULL));
}

void cts_iface_flush(cts_entity_t *entity)
{
    cts_await_ok("FLUSH-01", "await-iface-flush", "uct_iface_flush to give OK",
                 uct_iface_flush(entity->iface, 0, NULL));
}
