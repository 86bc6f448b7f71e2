/* What UCT advertises, against what the device reports to libibverbs. */
#include "names.h"
#include "port.h"

#include <uct-cts/process.h>

static bool is_reliable(const cts_t *t)
{
    return verbs_qp_type(cts_resource(t)->tl) == IBV_QPT_RC;
}

static void expect_within(const char *what, size_t advertised,
                          const char *limit_name, size_t limit)
{
    cts_expect("VERBS-03", "over-device-limit", advertised <= limit,
               "the %s is %zu, but the device's %s is %zu", what, advertised,
               limit_name, limit);
}

static void message_size(cts_t *t)
{
    const uct_iface_attr_t *attr = &cts_entity(t)->attr;
    verbs_port_t port;

    verbs_port_of(t, &port);
    for (cts_op_t op = CTS_AM_SHORT; op <= CTS_GET_ZCOPY; ++op) {
        size_t max = cts_op_limits(attr, op).max;

        cts_context("%s", cts_op_info(op)->name);
        if (cts_op_supported(attr, op) && is_reliable(t)) {
            expect_within("maximum", max, "max_msg_sz", port.attr.max_msg_sz);
        } else if (cts_op_supported(attr, op)) {
            expect_within("maximum", max, "active MTU", verbs_port_mtu(&port));
        }
    }
    verbs_port_close(&port);
}

CTS_CASE(message_size,
         .about = "No operation is longer than the port's largest message.",
         .rules = "VERBS-03", .transports = VERBS_STANDARD_TRANSPORTS,
         .setup = CTS_SETUP_IFACE, .ranks = 1);

static void scatter_entries(cts_t *t)
{
    const uct_iface_attr_t *attr = &cts_entity(t)->attr;
    const struct ibv_device_attr *device;
    verbs_port_t port;

    verbs_port_of(t, &port);
    device = &port.device.orig_attr;
    if (cts_op_supported(attr, CTS_AM_ZCOPY)) {
        /* The header takes an entry too. */
        expect_within("am.max_iov with the header", attr->cap.am.max_iov + 1,
                      "max_sge", device->max_sge);
    }
    if (cts_op_supported(attr, CTS_PUT_ZCOPY)) {
        expect_within("put.max_iov", attr->cap.put.max_iov, "max_sge",
                      device->max_sge);
    }
    if (cts_op_supported(attr, CTS_GET_ZCOPY)) {
        expect_within("get.max_iov", attr->cap.get.max_iov, "max_sge_rd",
                      device->max_sge_rd);
    }
    verbs_port_close(&port);
}

CTS_CASE(scatter_entries,
         .about = "No operation takes more iov entries than the device has "
                  "scatter-gather entries.",
         .rules = "VERBS-03", .transports = VERBS_TRANSPORTS,
         .setup = CTS_SETUP_IFACE, .ranks = 1);

/* No attribute tells the inline size; a device refuses what is above it. */
static void inline_size(cts_t *t)
{
    const uct_iface_attr_t *attr = &cts_entity(t)->attr;
    size_t size = CTS_MAX(attr->cap.am.max_short, attr->cap.put.max_short);
    verbs_port_t port;
    struct ibv_qp *qp;

    verbs_port_of(t, &port);
    qp = verbs_qp_create(&port, verbs_qp_type(cts_resource(t)->tl), size);
    cts_check("VERBS-03", "inline-refused", qp != NULL,
              "short operations take %zu bytes, but the device refuses a queue "
              "pair with that inline size: %m",
              size);
    ibv_destroy_qp(qp);
    verbs_port_close(&port);
}

CTS_CASE(inline_size,
         .about = "The device can send the longest short operation inline.",
         .rules = "VERBS-03", .transports = VERBS_GENERIC_TRANSPORTS,
         .setup = CTS_SETUP_IFACE, .ranks = 1,
         .needs.any_op = CTS_BIT(CTS_AM_SHORT) | CTS_BIT(CTS_PUT_SHORT));

static void path_mtu(cts_t *t)
{
    const uct_iface_attr_t *attr = &cts_entity(t)->attr;
    verbs_port_t port;

    verbs_port_of(t, &port);
    expect_within("am.align_mtu", attr->cap.am.align_mtu, "active MTU",
                  verbs_port_mtu(&port));
    expect_within("put.align_mtu", attr->cap.put.align_mtu, "active MTU",
                  verbs_port_mtu(&port));
    expect_within("get.align_mtu", attr->cap.get.align_mtu, "active MTU",
                  verbs_port_mtu(&port));
    verbs_port_close(&port);
}

CTS_CASE(path_mtu, .about = "The MTU that UCT works with is within the port's.",
         .rules = "VERBS-03", .transports = VERBS_TRANSPORTS,
         .setup = CTS_SETUP_IFACE, .ranks = 1);

static void atomics(cts_t *t)
{
    const uint64_t of_verbs = CTS_BIT(CTS_ADD64) | CTS_BIT(CTS_FETCH_ADD64) |
                              CTS_BIT(CTS_CSWAP64);
    const cts_entity_t *entity = cts_entity(t);
    cts_op_t first             = cts_op_first(&entity->attr, CTS_EACH_ATOMIC);
    cts_op_t other = cts_op_first(&entity->attr, CTS_EACH_ATOMIC & ~of_verbs);
    bool has_any, has_global;
    verbs_port_t port;

    verbs_port_of(t, &port);
    has_any    = port.device.orig_attr.atomic_cap != IBV_ATOMIC_NONE;
    has_global = (port.device.orig_attr.atomic_cap == IBV_ATOMIC_GLOB) ||
                 (port.device.pci_atomic_caps.fetch_add != 0) ||
                 (port.device.pci_atomic_caps.compare_swap != 0);
    verbs_port_close(&port);

    cts_expect("VERBS-04", "false-atomics", (first == CTS_OP_NONE) || has_any,
               "%s is advertised, but the device has no atomic operations",
               cts_op_info(first)->name);
    cts_expect("VERBS-04", "false-atomic-cpu",
               !cts_has(entity, UCT_IFACE_FLAG_ATOMIC_CPU) || has_global,
               "ATOMIC_CPU is advertised, but the device's operations are "
               "atomic only with each other");
    cts_expect("VERBS-04", "no-such-verb",
               (other == CTS_OP_NONE) || !cts_matches(VERBS_GENERIC_TRANSPORTS,
                                                      cts_resource(t)->tl),
               "%s is advertised, but verbs have no such operation",
               cts_op_info(other)->name);
    cts_expect("VERBS-05", "atomics-hidden",
               (first != CTS_OP_NONE) || !has_any || !is_reliable(t),
               "the device has atomic operations, but none is advertised");
}

CTS_CASE(atomics,
         .about = "The advertised atomic operations are those of the device.",
         .rules = "VERBS-04 VERBS-05", .transports = VERBS_TRANSPORTS,
         .setup = CTS_SETUP_IFACE, .ranks = 1);
