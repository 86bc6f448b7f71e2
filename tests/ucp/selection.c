#include "selection.h"

#include <stdlib.h>
#include <string.h>
#include <ucs/memory/memory_type.h>

/* UCP's wire-up passes over a transport with a smaller am.max_bcopy. */
#define LEAST_MAX_BCOPY 64

/* The helpers are UCX's own transports. This one carries UCP's messages on one
 * host. It cannot reach the buffers of an application, so it takes no transfer
 * away from the transport under test. */
#define MESSAGE_HELPER "sysv"

/* It connects endpoints on the same device. That takes CB_ASYNC, which no host
 * transport has. */
#define WIREUP_HELPER "ud_verbs"

/* A connection through a listener starts on the listener's network interface,
 * and then moves to the transport under test. */
#define LISTENER_HELPER "tcp"

bool selection_has_messages(const cts_resource_t *resource)
{
    return cts_op_first(&resource->attr, CTS_EACH_AM_FORM) != CTS_OP_NONE;
}

bool selection_is_confined(const cts_resource_t *resource)
{
    return resource->resource_type != CTS_RESOURCE_UCP;
}

bool selection_duplicates(const cts_resource_t *resource)
{
    return resource->attr.cap.flags & UCT_IFACE_FLAG_AM_DUP;
}

static bool needs_wireup_helper(const cts_resource_t *resource)
{
    return !(resource->attr.cap.flags & UCT_IFACE_FLAG_CONNECT_TO_IFACE);
}

/* In UCP's eyes, to which ROCm's managed memory is host memory. */
static bool is_on_device(const cts_memory_t *memory)
{
    return memory->type != UCS_MEMORY_TYPE_HOST;
}

/* UCP copies between host and GPU memory through an iface that reaches only its
 * own process. */
static bool stages_gpu_memory(const cts_instance_t *instance)
{
    return instance->resource->in_process &&
           (is_on_device(instance->local) || is_on_device(instance->remote));
}

/* UCP moves data between processes over the transport in one piece. */
static bool moves_whole_buffers(const cts_instance_t *instance, uint64_t ops)
{
    const cts_resource_t *resource = instance->resource;
    cts_op_t op                    = cts_op_first(&resource->attr, ops);
    bool takes_host                = (resource->md_attr.cap.reg_mem_types |
                       resource->md_attr.cap.access_mem_types) &
                      CTS_BIT(UCS_MEMORY_TYPE_HOST);

    return !resource->in_process && (op != CTS_OP_NONE) &&
           (cts_op_limits(&resource->attr, op).max > 0) &&
           (takes_host ||
            (is_on_device(instance->local) && is_on_device(instance->remote)));
}

static const char *why_no_messages(const cts_instance_t *instance)
{
    const cts_resource_t *resource = instance->resource;
    uint64_t op = (strcmp(instance->param, "rndv_get") == 0) ?
                          CTS_BIT(CTS_GET_ZCOPY) :
                  (strcmp(instance->param, "rndv_put") == 0) ?
                          CTS_BIT(CTS_PUT_ZCOPY) :
                          0;

    if (op != 0) {
        return moves_whole_buffers(instance, op) ?
                       NULL :
                       "lacks the zero-copy operation between processes that "
                       "this rendezvous uses";
    }
    if (strcmp(instance->param, "zcopy") == 0) {
        return cts_op_supported(&resource->attr, CTS_AM_ZCOPY) ?
                       NULL :
                       "lacks am_zcopy";
    }
    return (selection_has_messages(resource) || stages_gpu_memory(instance)) ?
                   NULL :
                   "lacks active messages, so UCP has no use for it here";
}

/* UCP needs the transport for messages in the protocol that the parameter
 * names. */
CTS_NEED("ucp-messages", why_no_messages(instance),
         why_no_messages(instance) == NULL);

CTS_NEED("ucp-rma", "has nothing that UCP could put or get with",
         selection_has_messages(resource) || stages_gpu_memory(instance) ||
                 moves_whole_buffers(instance,
                                     CTS_EACH_PUT_FORM | CTS_EACH_GET_FORM));

CTS_NEED("ucp-helper",
         "lacks active messages, and the helper for those cannot cross hosts",
         selection_has_messages(resource) || (instance->hosts <= 1));

CTS_NEED("ucp-no-duplicates", "may duplicate messages, which UCP cannot handle",
         !selection_duplicates(resource));

void selection_set(ucp_config_t *config, const char *key, const char *value)
{
    ucs_status_t status = ucp_config_modify(config, key, value);

    if (status != UCS_OK) {
        cts_broken("UCP refuses the setting %s=%s: %s", key, value,
                   cts_ucs_name(status));
    }
}

/* A backslash keeps UCP from reading a name as an alias for several. */
static void add_transport(char **list, const char *name, const char *suffix)
{
    char *longer = cts_format("%s,\\%s%s", *list, name, suffix);

    free(*list);
    *list = longer;
}

static char *list_transports(const cts_instance_t *instance)
{
    const cts_resource_t *resource = instance->resource;
    const cts_memory_t *memory =
            (instance->local->type != UCS_MEMORY_TYPE_HOST) ? instance->local :
                                                              instance->remote;
    char *list = cts_format("\\%s", resource->tl);

    if (!selection_has_messages(resource)) {
        add_transport(&list, MESSAGE_HELPER, "");
    } else if (needs_wireup_helper(resource)) {
        add_transport(&list, WIREUP_HELPER, ":aux");
    }
    if ((memory->type != UCS_MEMORY_TYPE_HOST) && !resource->in_process) {
        /* "cuda-managed" is copied by cuda_copy. */
        const char *type = ucs_memory_type_names[memory->type];

        char *copier = cts_format("%.*s_copy", (int)strcspn(type, "-"), type);

        add_transport(&list, copier, "");
        free(copier);
    }
    return list;
}

/* Only a network has several devices for one transport. */
static char *list_network_devices(const cts_resource_t *resource,
                                  const char *listens_on)
{
    const char *own = (resource->device_type == UCT_DEVICE_TYPE_NET) ?
                              resource->device :
                              "";
    bool adds       = (listens_on != NULL) && (strcmp(listens_on, own) != 0);

    return cts_format("%s,%s", own, adds ? listens_on : "");
}

void selection_confine(const cts_instance_t *instance, const char *listens_on,
                       ucp_config_t *config)
{
    const cts_resource_t *resource = instance->resource;
    char *transports               = list_transports(instance);

    char *devices = list_network_devices(resource, listens_on);

    if ((listens_on != NULL) && (strcmp(resource->tl, LISTENER_HELPER) != 0)) {
        add_transport(&transports, LISTENER_HELPER, "");
    }
    selection_set(config, "TLS", transports);
    selection_set(config, "NET_DEVICES", devices);
    free(transports);
    free(devices);
    selection_set(config, "SHM_DEVICES", "all");
    selection_set(config, "ACC_DEVICES", "all");
    selection_set(config, "SELF_DEVICES", "all");
}

const char *selection_obstacle(const cts_resource_t *resource)
{
    const uct_iface_attr_t *attr = &resource->attr;

    if (selection_has_messages(resource)) {
        if (!(attr->cap.flags & UCT_IFACE_FLAG_AM_BCOPY)) {
            return "the iface lacks AM_BCOPY, which UCP needs for its messages";
        }
        if (attr->cap.am.max_bcopy < LEAST_MAX_BCOPY) {
            return "am.max_bcopy is below the 64 bytes that UCP needs";
        }
        if (!(attr->cap.flags & UCT_IFACE_FLAG_CB_SYNC)) {
            return "the iface lacks CB_SYNC, which UCP needs for its handlers";
        }
    }
    if (!(attr->cap.flags & UCT_IFACE_FLAG_PENDING)) {
        return "the iface lacks PENDING, which UCP needs for back-pressure";
    }
    if (selection_has_messages(resource) && needs_wireup_helper(resource)) {
        return "the iface lacks CONNECT_TO_IFACE, so check that " WIREUP_HELPER
               " works on this device; the log has UCP's words";
    }
    return "its flags and limits suffice, so check that "
           "uct_iface_is_reachable_v2 accepts the peer, and that "
           "uct_iface_estimate_perf gives a bandwidth; the log has UCP's words";
}
