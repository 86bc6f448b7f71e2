/* A port that UCX lists is one that plain verbs can use, and the reverse. */
#include "names.h"
#include "port.h"

#include <stdio.h>
#include <string.h>

static bool lists(const cts_entity_t *entity, const char *tl, const char *port)
{
    uct_tl_resource_desc_t *listed;
    bool found = false;
    unsigned count;

    cts_check_ok("ENUM-06",
                 uct_md_query_tl_resources(entity->md, &listed, &count));
    for (unsigned i = 0; i < count; ++i) {
        found |= (strcmp(listed[i].tl_name, tl) == 0) &&
                 (strcmp(listed[i].dev_name, port) == 0);
    }
    uct_release_tl_resource_list(listed);
    return found;
}

static void active_ports(cts_t *t)
{
    const cts_resource_t *resource = cts_resource(t);

    for (unsigned number = 1, ports = 1; number <= ports; ++number) {
        char name[2 * CTS_NAME_MAX];
        verbs_port_t port;

        snprintf(name, sizeof(name), "%s:%u", resource->md, number);
        if (!verbs_port_open(&port, name)) {
            cts_broken("libibverbs cannot open %s: %m", name);
        }
        cts_expect("VERBS-01", "port-unlisted",
                   (port.attr.state != IBV_PORT_ACTIVE) ||
                           !verbs_port_can_carry(&port, resource->tl) ||
                           lists(cts_entity(t), resource->tl, name),
                   "the port %s is active, but UCX lists no %s on it", name,
                   resource->tl);
        ports = port.device.orig_attr.phys_port_cnt;
        verbs_port_close(&port);
    }
}

CTS_CASE(active_ports,
         .about = "Each active port of the device has the transport.",
         .rules = "VERBS-01", .transports = VERBS_GENERIC_TRANSPORTS,
         .flags = CTS_ALL_COMPONENTS, .setup = CTS_SETUP_MD, .ranks = 1);

static void beside_plain_verbs(cts_t *t)
{
    cts_transfer_params_t message = {.op = CTS_AM_BCOPY, .seed = cts_seed(t)};
    const char *problem;
    verbs_port_t port;

    verbs_port_of(t, &port);
    problem = verbs_exchange(t, &port, verbs_port_mtu(&port));
    if (problem != NULL) {
        cts_broken("a plain verbs exchange on %s fails: %s", port.name,
                   problem);
    }
    message.length = CTS_MIN(verbs_port_mtu(&port),
                             cts_entity(t)->attr.cap.am.max_bcopy);
    verbs_port_close(&port);

    cts_connect(t, cts_entity(t), cts_peer(t));
    cts_barrier(t);
    cts_transfer_run(t, &message);
    cts_target_await(t, &message);
}

CTS_CASE(beside_plain_verbs,
         .about = "A packet of the port's MTU passes each way in plain verbs, "
                  "and then through UCT.",
         .rules = "VERBS-02", .transports = VERBS_TRANSPORTS,
         .setup = CTS_SETUP_IFACE, .flags = CTS_CONNECTS | CTS_ANY_MODE,
         .needs.iface = UCT_IFACE_FLAG_AM_BCOPY);
