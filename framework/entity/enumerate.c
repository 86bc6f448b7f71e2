#include "entity/entity.h"

#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <uct-cts/config.h>
#include <uct-cts/scenario.h>

typedef struct listing {
    cts_resource_t *resources;
    size_t count;
    struct ifaddrs *interfaces;
} listing_t;

static const char *avoided = "";

void cts_components_avoid(const char *names)
{
    avoided = names;
}

static uct_component_attr_t query_name(uct_component_h component)
{
    /* Counting the memory domains would scan for devices. */
    uct_component_attr_t attr = {.field_mask = UCT_COMPONENT_ATTR_FIELD_NAME};

    cts_check_ok("ENUM-02", uct_component_query(component, &attr));
    return attr;
}

bool cts_component_is_avoided(uct_component_h component)
{
    return (avoided[0] != '\0') &&
           cts_has_word(avoided, query_name(component).name);
}

static uct_component_attr_t query_component(uct_component_h component)
{
    uct_component_attr_t attr = {
            .field_mask = UCT_COMPONENT_ATTR_FIELD_NAME |
                          UCT_COMPONENT_ATTR_FIELD_FLAGS |
                          UCT_COMPONENT_ATTR_FIELD_MD_RESOURCE_COUNT};

    cts_check_retried("ENUM-04", uct_component_query(component, &attr));
    return attr;
}

uct_component_h cts_component(const char *name)
{
    uct_component_h *components, found = NULL;
    unsigned count;

    cts_check_retried("ENUM-01", uct_query_components(&components, &count));
    for (unsigned i = 0; (i < count) && (found == NULL); ++i) {
        uct_component_attr_t attr = query_name(components[i]);

        if (strncmp(attr.name, name, sizeof(attr.name)) == 0) {
            found = components[i];
        }
    }
    uct_release_component_list(components);

    /* Any program lists a component's memory domains before it opens one, and
     * a component may rely on that: cma then permits peers to trace it. */
    if (found != NULL) {
        uct_component_attr_t attr = {
                .field_mask = UCT_COMPONENT_ATTR_FIELD_MD_RESOURCE_COUNT};

        cts_check_retried("ENUM-04", uct_component_query(found, &attr));
    }
    return found;
}

/* NULL if the device is not an IP interface. */
static const struct ifaddrs *find_interface(const listing_t *listing,
                                            const char *device)
{
    for (struct ifaddrs *i = listing->interfaces; i != NULL; i = i->ifa_next) {
        if (strcmp(i->ifa_name, device) == 0) {
            return i;
        }
    }
    return NULL;
}

static cts_resource_t *add(listing_t *listing, const cts_resource_t *base,
                           const char *tl, const char *device)
{
    cts_resource_t *resource = CTS_APPEND(listing->resources, listing->count);
    const struct ifaddrs *interface = find_interface(listing, device);
    bool is_loopback =
            (interface != NULL) && (interface->ifa_flags & IFF_LOOPBACK);

    *resource = *base;
    CTS_COPY(resource->tl, tl);
    CTS_COPY(resource->device, device);
    resource->leaves_host = (interface != NULL) && !is_loopback;
    resource->crosses_hosts =
            (base->device_type == UCT_DEVICE_TYPE_NET) && !is_loopback;
    return resource;
}

static void list_domain(listing_t *listing, uct_component_h component,
                        cts_resource_t base)
{
    uct_tl_resource_desc_t *transports;
    uct_md_config_t *config;
    ucs_status_t status;
    unsigned count;
    uct_md_h md;

    status = CTS_RETRIED(uct_md_config_read(component, NULL, NULL, &config));
    if (status == UCS_OK) {
        status = uct_md_open(component, base.md, config, &md);
        uct_config_release(config);
    }
    if (status != UCS_OK) {
        add(listing, &base, base.component, base.md);
        return;
    }

    cts_check_retried("MD-01", uct_md_query(md, &base.md_attr));
    cts_check_retried("ENUM-06",
                      uct_md_query_tl_resources(md, &transports, &count));
    for (unsigned i = 0; i < count; ++i) {
        base.device_type = transports[i].dev_type;
        base.sys_device  = transports[i].sys_device;
        add(listing, &base, transports[i].tl_name, transports[i].dev_name);
    }
    uct_release_tl_resource_list(transports);
    uct_md_close(md);
}

/* Link-local addresses need a scope that means nothing on another host. */
static size_t usable_address_size(const struct ifaddrs *interface)
{
    const struct sockaddr *address = interface->ifa_addr;

    if ((address == NULL) || ((interface->ifa_flags & IFF_UP) == 0)) {
        return 0;
    }
    if (address->sa_family == AF_INET) {
        return sizeof(struct sockaddr_in);
    }
    if ((address->sa_family == AF_INET6) &&
        !IN6_IS_ADDR_LINKLOCAL(&((struct sockaddr_in6 *)address)->sin6_addr)) {
        return sizeof(struct sockaddr_in6);
    }
    return 0;
}

static void list_manager(listing_t *listing, cts_resource_t base)
{
    size_t first = listing->count;

    base.resource_type = CTS_RESOURCE_CM;
    base.device_type   = UCT_DEVICE_TYPE_NET;
    base.sys_device    = UCS_SYS_DEVICE_ID_UNKNOWN;
    for (struct ifaddrs *i = listing->interfaces; i != NULL; i = i->ifa_next) {
        size_t size = usable_address_size(i);
        size_t at   = first;
        struct sockaddr_storage *address;

        if (size == 0) {
            continue;
        }
        while ((at < listing->count) &&
               (strcmp(listing->resources[at].device, i->ifa_name) != 0)) {
            ++at;
        }
        if (at == listing->count) {
            add(listing, &base, base.component, i->ifa_name);
        }
        address = (i->ifa_addr->sa_family == AF_INET) ?
                          &listing->resources[at].ipv4 :
                          &listing->resources[at].ipv6;
        if (address->ss_family == 0) {
            memcpy(address, i->ifa_addr, size);
        }
    }
}

/* Only uct_cm_open() shows whether the host has the hardware for a manager. */
static bool manager_has_device(uct_component_h component)
{
    ucs_async_context_t *async;
    uct_cm_config_t *config;
    uct_worker_h worker;
    ucs_status_t status;
    uct_cm_h cm;

    cts_check_ok("PROG-01",
                 ucs_async_context_create(UCS_ASYNC_MODE_THREAD_MUTEX, &async));
    cts_check_ok("PROG-01",
                 uct_worker_create(async, UCS_THREAD_MODE_SINGLE, &worker));
    status = uct_cm_config_read(component, NULL, NULL, &config);
    if (status == UCS_OK) {
        status = uct_cm_open(component, worker, config, &cm);
        if (status == UCS_OK) {
            uct_cm_close(cm);
        }
        uct_config_release(config);
    }
    uct_worker_destroy(worker);
    ucs_async_context_destroy(async);
    return (status != UCS_ERR_NO_DEVICE) && (status != UCS_ERR_IO_ERROR);
}

static void list_component(listing_t *listing, uct_component_h component)
{
    uct_component_attr_t attr = query_component(component);
    cts_resource_t base       = {.component_flags = attr.flags};
    unsigned count            = attr.md_resource_count;

    cts_copy(base.component, sizeof(attr.name), attr.name);
    if ((attr.flags & UCT_COMPONENT_FLAG_CM) &&
        ((count > 0) || manager_has_device(component))) {
        list_manager(listing, base);
    }

    attr.field_mask   = UCT_COMPONENT_ATTR_FIELD_MD_RESOURCES;
    attr.md_resources = cts_alloc(count * sizeof(*attr.md_resources));
    cts_check_retried("ENUM-04", uct_component_query(component, &attr));
    for (unsigned i = 0; i < count; ++i) {
        cts_copy(base.md, UCT_MD_NAME_MAX, attr.md_resources[i].md_name);
        list_domain(listing, component, base);
    }
    free(attr.md_resources);
}

static listing_t begin_listing(void)
{
    listing_t listing = {0};

    while (getifaddrs(&listing.interfaces) != 0) {
        if (!cts_relieve()) {
            cts_broken("cannot list the network interfaces: %m");
        }
    }
    return listing;
}

cts_resource_t *cts_resources_like(const cts_resource_t *model, size_t *count)
{
    uct_component_h component = cts_component(model->component);
    listing_t listing         = begin_listing();

    if (component != NULL) {
        list_component(&listing, component);
    }
    freeifaddrs(listing.interfaces);

    *count = 0;
    for (size_t i = 0; i < listing.count; ++i) {
        cts_resource_t *resource = &listing.resources[i];

        if ((resource->resource_type == model->resource_type) &&
            (strcmp(resource->tl, model->tl) == 0)) {
            resource->max_conn_priv       = model->max_conn_priv;
            listing.resources[(*count)++] = *resource;
        }
    }
    return listing.resources;
}

cts_resource_t *cts_resources_enumerate(size_t *count)
{
    listing_t listing = begin_listing();
    uct_component_h *components;
    unsigned component_count;
    cts_rank_state_t outer = *cts_rank_state();

    cts_check_ok("ENUM-01",
                 uct_query_components(&components, &component_count));
    for (unsigned i = 0; i < component_count; ++i) {
        uct_component_attr_t attr = query_name(components[i]);

        cts_context("listing the component %s", attr.name);
        cts_context_fact("component", "%s", attr.name);
        if (!cts_component_is_avoided(components[i])) {
            list_component(&listing, components[i]);
        }
    }
    *cts_rank_state() = outer;
    uct_release_component_list(components);
    freeifaddrs(listing.interfaces);

    *count = listing.count;
    return listing.resources;
}
