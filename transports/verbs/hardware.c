/*
 * Separates the faults of the host, the device and the fabric from those of
 * UCX: before a verbs transport is opened, and when it has passed no traffic.
 */
#include "names.h"
#include "port.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <uct-cts/catalog.h>
#include <uct-cts/config.h>

/* The queues of a few ifaces, and the buffers of a case in the full tier. */
#define MEMLOCK_NEEDED (512 * CTS_MIB)
#define SMALL_MESSAGE  8

/* A privileged process may exceed its limit, which only an attempt shows. */
static void check_memlock(const verbs_port_t *port)
{
    struct rlimit limit;
    struct ibv_mr *mr;
    void *buffer;

    if ((getrlimit(RLIMIT_MEMLOCK, &limit) != 0) ||
        (limit.rlim_cur >= MEMLOCK_NEEDED)) {
        return;
    }
    buffer = cts_alloc(limit.rlim_cur + 1);
    mr     = ibv_reg_mr(port->pd, buffer, limit.rlim_cur + 1,
                        IBV_ACCESS_LOCAL_WRITE);
    if (mr == NULL) {
        cts_broken("the memlock limit is %ju KiB, and registered memory needs "
                   "%zu MiB; run `ulimit -l unlimited`, after allowing it in "
                   "/etc/security/limits.conf or with LimitMEMLOCK=infinity in "
                   "the unit of the daemon that starts the job",
                   (uintmax_t)limit.rlim_cur / CTS_KIB,
                   MEMLOCK_NEEDED / CTS_MIB);
    }
    ibv_dereg_mr(mr);
    free(buffer);
}

static void check_state(const verbs_port_t *port)
{
    const char *remedy = "check its cable and the switch";

    if (port->attr.state == IBV_PORT_ACTIVE) {
        return;
    }
    if (port->attr.link_layer == IBV_LINK_LAYER_ETHERNET) {
        remedy = "bring its interface up (`rdma link` names it) and check the "
                 "cable";
    } else if (port->attr.state != IBV_PORT_DOWN) {
        remedy = "start a subnet manager, such as opensm";
    }
    cts_broken("the port %s is %s, not active; %s, or choose the other ports "
               "with --device",
               port->name, ibv_port_state_str(port->attr.state), remedy);
}

static _Noreturn void explain_absence(const cts_resource_t *resource,
                                      verbs_port_t *port)
{
    if (!verbs_port_can_carry(port, resource->tl)) {
        cts_skip("no-qp-type", "the device lacks this type of queue pair, or a "
                               "shared receive queue for it");
    }
    cts_fail("VERBS-01", "port-unlisted",
             "the port %s is active, but UCX lists no %s on it; check that "
             "UCX's ib module is installed (`ucx_info -d`), and look for the "
             "cause with UCX_LOG_LEVEL=debug",
             port->name, resource->tl);
}

static void preflight(cts_t *t)
{
    verbs_port_t port;

    verbs_port_of(t, &port);
    check_state(&port);
    check_memlock(&port);
    if (cts_resource(t)->unlisted) {
        explain_absence(cts_resource(t), &port);
    }
    verbs_port_close(&port);
}

/* Up to 1.18, uct_ud_iface_check_grh() tells IPv4 from IPv6 by the `sl` field
 * of the completion, which only Mellanox devices fill in so. Upstream's commit
 * 7de57ad9f9 mends it. */
static bool drops_by_gid(cts_t *t, const verbs_port_t *port)
{
    static const uint32_t mellanox = 0x0002c9;
    cts_entity_params_t params     = {.no_iface = true};
    const char *check;

    if ((UCT_API > UCT_VERSION(1, 18)) ||
        (port->attr.link_layer != IBV_LINK_LAYER_ETHERNET) ||
        (port->device.orig_attr.vendor_id == mellanox)) {
        return false;
    }
    check = cts_entity_setting(cts_entity_open(cts_resource(t), &params),
                               "ETH_DGID_CHECK");
    return (check != NULL) && (check[0] == 'y');
}

static void diagnose(cts_t *t)
{
    const char *type =
            (verbs_qp_type(cts_resource(t)->tl) == IBV_QPT_UD) ? "UD" : "RC";
    verbs_port_t port;
    const char *problem;

    verbs_port_of(t, &port);
    check_state(&port);
    problem = verbs_exchange(t, &port, SMALL_MESSAGE);
    if (problem != NULL) {
        cts_broken("the device or fabric is down: a plain verbs exchange (%s) "
                   "on %s fails too (%s); check the cables, the switch, the "
                   "routes and any filter on UDP port 4791",
                   type, port.name, problem);
    }
    problem = verbs_exchange(t, &port, verbs_port_mtu(&port));
    if (problem != NULL) {
        cts_broken("the fabric loses large packets: a plain verbs exchange "
                   "(%s) on %s passes %d bytes, but not %zu (%s); give the "
                   "ports and the switches the same MTU",
                   type, port.name, SMALL_MESSAGE, verbs_port_mtu(&port),
                   problem);
    }
    cts_fail("VERBS-02", "verbs-work",
             "UCX fails on a working device: a plain verbs exchange (%s) on %s "
             "succeeds; %s",
             type, port.name,
             drops_by_gid(t, &port) ?
                     "up to 1.18, uct_ud_iface_check_grh drops each IPv4 "
                     "packet of a RoCE device that is not Mellanox's: set "
                     "UCX_UD_VERBS_ETH_DGID_CHECK=n, or use UCX 1.19" :
                     "check UCX's settings, UCX_IB_GID_INDEX first");
}

/* A memory domain that does not open is listed under its component's name. */
CTS_TRANSPORT(verbs_hardware, .names = VERBS_TRANSPORTS " ib",
              .survey = verbs_survey, .preflight = preflight,
              .diagnose = diagnose);
