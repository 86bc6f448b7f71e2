#include "model/resource.h"

#include <net/if.h>
#include <string.h>

#define IFACE(_name, _flag) \
    { \
        _name, CTS_FLAGS_IFACE, UCT_IFACE_FLAG_##_flag \
    }
#define EVENT(_name, _flag) \
    { \
        _name, CTS_FLAGS_EVENT, UCT_IFACE_FLAG_EVENT_##_flag \
    }
#define MD(_name, _flag) \
    { \
        _name, CTS_FLAGS_MD, UCT_MD_FLAG_##_flag \
    }

const cts_capability_t cts_capabilities[] = {
        IFACE("am_short", AM_SHORT),
        IFACE("am_bcopy", AM_BCOPY),
        IFACE("am_zcopy", AM_ZCOPY),
        IFACE("put_short", PUT_SHORT),
        IFACE("put_bcopy", PUT_BCOPY),
        IFACE("put_zcopy", PUT_ZCOPY),
        IFACE("get_short", GET_SHORT),
        IFACE("get_bcopy", GET_BCOPY),
        IFACE("get_zcopy", GET_ZCOPY),
        IFACE("pending", PENDING),
        IFACE("atomic_cpu", ATOMIC_CPU),
        IFACE("atomic_device", ATOMIC_DEVICE),
        IFACE("errhandle_short_buf", ERRHANDLE_SHORT_BUF),
        IFACE("errhandle_bcopy_buf", ERRHANDLE_BCOPY_BUF),
        IFACE("errhandle_zcopy_buf", ERRHANDLE_ZCOPY_BUF),
        IFACE("errhandle_am_id", ERRHANDLE_AM_ID),
        IFACE("errhandle_remote_mem", ERRHANDLE_REMOTE_MEM),
        IFACE("errhandle_bcopy_len", ERRHANDLE_BCOPY_LEN),
        IFACE("errhandle_peer_failure", ERRHANDLE_PEER_FAILURE),
        IFACE("ep_check", EP_CHECK),
        IFACE("ep_keepalive", EP_KEEPALIVE),
        IFACE("connect_to_iface", CONNECT_TO_IFACE),
        IFACE("connect_to_ep", CONNECT_TO_EP),
        IFACE("connect_to_sockaddr", CONNECT_TO_SOCKADDR),
        IFACE("am_dup", AM_DUP),
        IFACE("cb_sync", CB_SYNC),
        IFACE("cb_async", CB_ASYNC),
        IFACE("tag_eager_short", TAG_EAGER_SHORT),
        IFACE("tag_eager_bcopy", TAG_EAGER_BCOPY),
        IFACE("tag_eager_zcopy", TAG_EAGER_ZCOPY),
        IFACE("tag_rndv_zcopy", TAG_RNDV_ZCOPY),
#ifdef UCT_IFACE_FLAG_INTER_NODE
        IFACE("inter_node", INTER_NODE),
#endif
#ifdef UCT_IFACE_FLAG_PUT_AM_ORDER
        IFACE("put_am_order", PUT_AM_ORDER),
#endif
#ifdef UCT_IFACE_FLAG_DEVICE_EP
        IFACE("device_ep", DEVICE_EP),
#endif
#ifdef UCT_IFACE_FLAG_DEVICE_LKEY
        IFACE("device_lkey", DEVICE_LKEY),
#endif
        EVENT("event_send_comp", SEND_COMP),
        EVENT("event_recv", RECV),
        EVENT("event_recv_sig", RECV_SIG),
        EVENT("event_fd", FD),
        EVENT("event_async_cb", ASYNC_CB),
        MD("md_alloc", ALLOC),
        MD("md_reg", REG),
        MD("md_need_memh", NEED_MEMH),
        MD("md_need_rkey", NEED_RKEY),
        MD("md_advise", ADVISE),
        MD("md_fixed", FIXED),
        MD("md_rkey_ptr", RKEY_PTR),
        MD("md_sockaddr", SOCKADDR),
        MD("md_invalidate", INVALIDATE),
#if UCT_API >= UCT_VERSION(1, 14)
        MD("md_exported_mkey", EXPORTED_MKEY),
        MD("md_reg_dmabuf", REG_DMABUF),
        {"rkey_ptr", CTS_FLAGS_COMPONENT, UCT_COMPONENT_FLAG_RKEY_PTR},
#endif
        {"cm", CTS_FLAGS_COMPONENT, UCT_COMPONENT_FLAG_CM},
        {0}};

bool cts_resource_has(const cts_resource_t *resource,
                      const cts_capability_t *capability)
{
    const uint64_t sets[] = {[CTS_FLAGS_IFACE] = resource->attr.cap.flags |
                                                 resource->tag_flags,
                             [CTS_FLAGS_EVENT] = resource->attr.cap.event_flags,
                             [CTS_FLAGS_MD]    = resource->md_attr.cap.flags,
                             [CTS_FLAGS_COMPONENT] = resource->component_flags};

    return (sets[capability->set] & capability->flag) != 0;
}

cpu_set_t cts_resource_cpus(const cts_resource_t *resource)
{
    cpu_set_t cpus;

    _Static_assert(sizeof(cpus) == sizeof(resource->md_attr.local_cpus),
                   "the sets are alike");
    memcpy(&cpus, &resource->md_attr.local_cpus, sizeof(cpus));
    return cpus;
}

const char *cts_device_type_name(uct_device_type_t type)
{
    static const char *const names[] = {[UCT_DEVICE_TYPE_NET]  = "network",
                                        [UCT_DEVICE_TYPE_SHM]  = "intra-node",
                                        [UCT_DEVICE_TYPE_ACC]  = "accelerator",
                                        [UCT_DEVICE_TYPE_SELF] = "loopback"};

    return ((size_t)type < CTS_COUNT(names)) ? names[type] : "unknown";
}

bool cts_resource_is_software(const cts_resource_t *resource)
{
    uint64_t types = resource->md_attr.cap.access_mem_types;

    if (resource->device_type == UCT_DEVICE_TYPE_NET) {
        return !resource->leaves_host &&
               (if_nametoindex(resource->device) != 0);
    }
    return (resource->device_type != UCT_DEVICE_TYPE_ACC) &&
           ((types & ~CTS_BIT(UCS_MEMORY_TYPE_HOST)) == 0);
}
