#include "runner/manifest.h"

#include "model/registry.h"

#include <netdb.h>
#include <stdlib.h>
#include <string.h>

/* JSON integers are signed, and no real limit comes near this. */
static json_t *limit(size_t value)
{
    return (value > (size_t)INT64_MAX) ? json_string("unlimited") :
                                         json_integer((json_int_t)value);
}

static json_t *describe_cpus(const cpu_set_t *cpus)
{
    json_t *list;
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);

    for (int first = 0, last; first < CPU_SETSIZE; first = last + 1) {
        for (last = first;
             CPU_ISSET(last, cpus) && CPU_ISSET(last + 1, cpus);) {
            ++last;
        }
        if (CPU_ISSET(first, cpus)) {
            fprintf(out, "%s%d", (ftell(out) > 0) ? "," : "", first);
        }
        if (last > first) {
            fprintf(out, "-%d", last);
        }
    }
    fclose(out);
    list = json_string((CPU_COUNT(cpus) == CPU_SETSIZE) ? "all" : text);
    free(text);
    return list;
}

static json_t *describe_types(uint64_t types)
{
    json_t *names = json_array();

    for (unsigned type = 0; type < UCS_MEMORY_TYPE_LAST; ++type) {
        if (types & CTS_BIT(type)) {
            json_array_append_new(names,
                                  cts_json_text(ucs_memory_type_names[type]));
        }
    }
    return names;
}

static json_t *describe_domain(const cts_resource_t *resource)
{
    const uct_md_attr_t *attr = &resource->md_attr;
    uint64_t flags            = attr->cap.flags;
    cpu_set_t cpus            = cts_resource_cpus(resource);

    return json_pack(
            "{so so* so* so so so so so so}", "name",
            cts_json_text(resource->md), "max_alloc",
            (flags & UCT_MD_FLAG_ALLOC) ? limit(attr->cap.max_alloc) : NULL,
            "max_reg",
            (flags & UCT_MD_FLAG_REG) ? limit(attr->cap.max_reg) : NULL,
            "rkey_size", limit(attr->rkey_packed_size), "access",
            describe_types(attr->cap.access_mem_types), "alloc",
            describe_types(attr->cap.alloc_mem_types), "reg",
            describe_types(attr->cap.reg_mem_types), "detect",
            describe_types(attr->cap.detect_mem_types), "local_cpus",
            describe_cpus(&cpus));
}

static json_t *describe_operations(const uct_iface_attr_t *attr)
{
    const size_t max_iov[] = {[CTS_AM]     = attr->cap.am.max_iov,
                              [CTS_PUT]    = attr->cap.put.max_iov,
                              [CTS_GET]    = attr->cap.get.max_iov,
                              [CTS_ATOMIC] = 1};
    json_t *operations     = json_object();

    for (cts_op_t op = CTS_AM_SHORT; op < CTS_OP_LAST; ++op) {
        const cts_op_info_t *info = cts_op_info(op);
        cts_limits_t limits       = cts_op_limits(attr, op);
        bool has_iov              = (info->form == CTS_FORM_ZCOPY) ||
                       (info->form == CTS_FORM_SHORT_IOV);

        if (cts_op_supported(attr, op)) {
            json_object_set_new(
                    operations, info->name,
                    json_pack("{so so so* so*}", "min", limit(limits.min),
                              "max", limit(limits.max), "max_iov",
                              has_iov ? limit(max_iov[info->op_type]) : NULL,
                              "max_header",
                              (op == CTS_AM_ZCOPY) ? limit(limits.max_header) :
                                                     NULL));
        }
    }
    return operations;
}

/* json_real() gives NULL for what is not finite, and the member is left out. */
static void describe_iface(json_t *object, const cts_resource_t *resource)
{
    const uct_iface_attr_t *attr = &resource->attr;
    json_t *capabilities         = json_array(), *more;

    for (const cts_capability_t *c = cts_capabilities; c->name != NULL; ++c) {
        if (cts_resource_has(resource, c)) {
            json_array_append_new(capabilities, json_string(c->name));
        }
    }
    more = json_pack("{sb so so so* so* so* so* si si so so so so}", "loopback",
                     resource->in_process, "capabilities", capabilities,
                     "operations", describe_operations(attr), "latency_ns",
                     json_real(attr->latency.c * 1e9), "overhead_ns",
                     json_real(attr->overhead * 1e9), "bandwidth_shared",
                     json_real(attr->bandwidth.shared), "bandwidth_dedicated",
                     json_real(attr->bandwidth.dedicated), "priority",
                     attr->priority, "paths", (int)attr->dev_num_paths,
                     "max_eps", limit(attr->max_num_eps), "device_address_size",
                     limit(attr->device_addr_len), "iface_address_size",
                     limit(attr->iface_addr_len), "ep_address_size",
                     limit(attr->ep_addr_len));
    json_object_update(object, more);
    json_decref(more);
}

static json_t *describe_addresses(const cts_resource_t *resource)
{
    const struct sockaddr_storage *both[] = {&resource->ipv4, &resource->ipv6};
    json_t *addresses                     = json_array();
    char text[NI_MAXHOST];

    for (size_t i = 0; i < CTS_COUNT(both); ++i) {
        if (getnameinfo((const struct sockaddr *)both[i], sizeof(*both[i]),
                        text, sizeof(text), NULL, 0, NI_NUMERICHOST) == 0) {
            json_array_append_new(addresses, json_string(text));
        }
    }
    return addresses;
}

json_t *cts_describe_details(const cts_resource_t *resource)
{
    json_t *details = json_object();
    char *lines     = cts_format("%.*s", (int)sizeof(resource->details),
                                 resource->details);

    for (char *rest = lines; (rest != NULL) && (*rest != '\0');) {
        char *value = strsep(&rest, "\n"), *key = strsep(&value, "=");

        if (value != NULL) {
            json_object_set_new(details, key, cts_json_text(value));
        }
    }
    if (resource->port[0] != '\0') {
        json_object_set_new(details, "port", cts_json_text(resource->port));
    }
    free(lines);
    return details;
}

static const cts_dut_t *dut_of(const cts_inventory_t *inventory,
                               const cts_resource_t *resource)
{
    for (size_t i = 0; i < inventory->dut_count; ++i) {
        const cts_resource_t *own = &inventory->duts[i].resource;

        if ((own->resource_type == resource->resource_type) &&
            (strcmp(own->tl, resource->tl) == 0) &&
            (strcmp(own->device, resource->device) == 0)) {
            return &inventory->duts[i];
        }
    }
    return NULL;
}

json_t *cts_describe_resource(const cts_inventory_t *inventory,
                              const cts_resource_t *resource)
{
    const cts_dut_t *dut = dut_of(inventory, resource);
    bool is_cm           = resource->resource_type == CTS_RESOURCE_CM;
    json_t *variants     = json_array(), *object;
    const cts_variant_t *variant;

    for (size_t i = 0; (variant = cts_variant_at(resource, i)) != NULL; ++i) {
        json_array_append_new(variants, cts_json_text(variant->name));
    }
    object = json_pack("{ss so so so ss sb so so* so*}", "kind",
                       is_cm ? "cm" : "iface", "component",
                       cts_json_text(resource->component), "transport",
                       cts_json_text(resource->tl), "device",
                       cts_json_text(resource->device), "type",
                       cts_device_type_name(resource->device_type), "selected",
                       dut != NULL, "variants", variants, "memory_domain",
                       is_cm ? NULL : describe_domain(resource), "addresses",
                       is_cm ? describe_addresses(resource) : NULL);
    json_object_set_new(object, "details", cts_describe_details(resource));

    if (dut == NULL) {
        cts_json_set_text(object, "not_opened", "%s",
                          (resource->leaves_host &&
                           (inventory->options->devices.count == 0)) ?
                                  "it leaves this host; name it with --device" :
                                  "not selected");
    } else if (dut->problem != NULL) {
        cts_json_set_text(object, "not_opened", "%s",
                          dut->problem->findings[0].message);
    } else if (is_cm) {
        json_object_set_new(object, "max_conn_priv",
                            limit(dut->resource.max_conn_priv));
    } else {
        describe_iface(object, &dut->resource);
    }
    return object;
}
