/* Compares the ports that libibverbs finds with the resources that UCX lists.
 */
#include "port.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Hosts with many VLANs have hundreds, and the details have a fixed size. */
#define GIDS_SHOWN 8

static void print_gids(FILE *text, const verbs_port_t *port)
{
    static const char *const types[] = {[IBV_GID_TYPE_IB]      = "InfiniBand",
                                        [IBV_GID_TYPE_ROCE_V1] = "RoCE v1",
                                        [IBV_GID_TYPE_ROCE_V2] = "RoCE v2"};
    char address[INET6_ADDRSTRLEN];
    size_t count;
    struct ibv_gid_entry *gids = verbs_port_gids(port, &count);

    for (size_t i = 0; i < CTS_MIN(count, GIDS_SHOWN); ++i) {
        fprintf(text, "gid_%u=%s (%s)\n", gids[i].gid_index,
                inet_ntop(AF_INET6, gids[i].gid.raw, address, sizeof(address)),
                (gids[i].gid_type < CTS_COUNT(types)) ?
                        types[gids[i].gid_type] :
                        "unknown type");
    }
    if (count > GIDS_SHOWN) {
        fprintf(text, "more_gids=%zu\n", count - GIDS_SHOWN);
    }
    free(gids);
}

static void describe(const verbs_port_t *port, cts_resource_t *resource)
{
    const struct ibv_device_attr *device = &port->device.orig_attr;
    FILE *text = fmemopen(resource->details, sizeof(resource->details), "w");

    fprintf(text, "vendor_id=0x%06x\npart_id=%u\nfirmware=%.*s\n",
            device->vendor_id, device->vendor_part_id,
            (int)sizeof(device->fw_ver), device->fw_ver);
    fprintf(text, "port_state=%s\nlink_layer=%s\nmtu=%zu\n",
            ibv_port_state_str(port->attr.state),
            (port->attr.link_layer == IBV_LINK_LAYER_ETHERNET) ? "Ethernet" :
                                                                 "InfiniBand",
            verbs_port_mtu(port));
    print_gids(text, port);
    fclose(text);
}

static bool is_listed(const cts_resource_t *resources, size_t count,
                      const char *tl, const char *port)
{
    for (size_t i = 0; i < count; ++i) {
        if ((strcmp(resources[i].tl, tl) == 0) &&
            (strcmp(resources[i].device, port) == 0)) {
            return true;
        }
    }
    return false;
}

/* UCX leaves out in silence a port that is down or that it cannot use. With a
 * resource in its place, the preflight can say why. */
static void add_unlisted(cts_resource_t **resources, size_t *count,
                         const char *const *expected, const char *device,
                         const char *port)
{
    for (const char *tl; (tl = *expected++) != NULL;) {
        cts_resource_t resource = {.component     = "ib",
                                   .device_type   = UCT_DEVICE_TYPE_NET,
                                   .sys_device    = UCS_SYS_DEVICE_ID_UNKNOWN,
                                   .crosses_hosts = true,
                                   .unlisted      = true};

        if (!is_listed(*resources, *count, tl, port)) {
            snprintf(resource.tl, CTS_NAME_MAX, "%s", tl);
            snprintf(resource.md, CTS_NAME_MAX, "%s", device);
            snprintf(resource.device, CTS_NAME_MAX, "%s", port);
            *CTS_APPEND(*resources, *count) = resource;
        }
    }
}

static void survey_device(const char *device, const char *const *expected,
                          cts_resource_t **resources, size_t *count)
{
    for (unsigned number = 1, ports = 1; number <= ports; ++number) {
        char *name = cts_format("%s:%u", device, number);
        verbs_port_t port;

        add_unlisted(resources, count, expected, device, name);
        if (verbs_port_open(&port, name)) {
            for (size_t i = 0; i < *count; ++i) {
                if (strcmp((*resources)[i].device, name) == 0) {
                    describe(&port, &(*resources)[i]);
                }
            }
            ports = port.device.orig_attr.phys_port_cnt;
            verbs_port_close(&port);
        }
        free(name);
    }
}

void verbs_survey(cts_resource_t **resources, size_t *count)
{
    struct ibv_device **devices = ibv_get_device_list(NULL);

    if (devices == NULL) {
        return;
    }
    for (size_t i = 0; devices[i] != NULL; ++i) {
        const char *name = ibv_get_device_name(devices[i]);

        /* UCX leaves out the devices for subnet management. Of those that are
         * not InfiniBand or RoCE it knows only EFA. */
        if ((devices[i]->transport_type == IBV_TRANSPORT_IB) &&
            (strncmp(name, "smi", 3) != 0)) {
            survey_device(name, (const char *[]){"rc_verbs", "ud_verbs", NULL},
                          resources, count);
        } else if (devices[i]->transport_type == IBV_TRANSPORT_UNSPECIFIED) {
            survey_device(name,
                          (const char *[]){(UCT_API >= UCT_VERSION(1, 20)) ?
                                                   "srd" :
                                                   NULL,
                                           NULL},
                          resources, count);
        }
    }
    ibv_free_device_list(devices);
}
