/* An iface's addresses, and whom it calls reachable. */
#include <uct-cts/endpoint.h>
#include <uct-cts/gpu.h>

#include <string.h>

static void addresses(cts_t *t)
{
    cts_entity_t *entity         = cts_entity(t);
    const uct_iface_attr_t *attr = &entity->attr;
    cts_address_t own, again, other;

    cts_address_get(entity, NULL, &own);
    cts_address_get(cts_entity_open(cts_resource(t), NULL), NULL, &other);
    cts_check("IFACE-12", "device-address-differs",
              memcmp(own.device, other.device, attr->device_addr_len) == 0,
              "two ifaces on one device report different device addresses");
    cts_address_get(entity, NULL, &again);
    cts_check("IFACE-11", "address-changed",
              memcmp(&own, &again, sizeof(own)) == 0,
              "the iface's addresses changed");

    /* At each kind of place, some right before an inaccessible page. */
    for (uint64_t seed = 0; seed < 16; ++seed) {
        cts_buffer_t *device = cts_buffer_create(
                entity, &(cts_buffer_params_t){.length = attr->device_addr_len,
                                               .seed   = seed});
        cts_buffer_t *iface = cts_buffer_create(
                entity, &(cts_buffer_params_t){.length = attr->iface_addr_len,
                                               .seed   = ~seed});

        cts_set_rule("IFACE-11");
        cts_check_ok("IFACE-11",
                     uct_iface_get_device_address(entity->iface, device->data));
        if (iface->length > 0) {
            cts_check_ok("IFACE-11",
                         uct_iface_get_address(entity->iface, iface->data));
        }
        cts_buffer_check(device, "IFACE-11");
        cts_buffer_check(iface, "IFACE-11");

        cts_set_rule("IFACE-13");
        /* A GPU's transport may rightly reach only other processes. */
        cts_expect("IFACE-13", "self-unreachable",
                   uct_iface_is_reachable(
                           entity->iface,
                           (device->length > 0) ? device->data : NULL,
                           (iface->length > 0) ? iface->data : NULL) ||
                           cts_resource_is_gpu(cts_resource(t)),
                   "the iface calls itself unreachable");
        cts_buffer_free(device);
        cts_buffer_free(iface);
    }
}

CTS_CASE(addresses,
         .about =
                 "Addresses keep to their lengths, stay the same, and name the "
                 "device alike for all its ifaces.",
         .rules = "IFACE-11 IFACE-12 IFACE-13", .setup = CTS_SETUP_IFACE,
         .each = CTS_EACH_SETUP_VARIANT, .ranks = 1);

static void check_length(const char *field, size_t length)
{
    cts_expect("IFACE-20", "address-too-long", length <= UINT8_MAX, "%s is %zu",
               cts_fact("field", "%s", field), length);
}

static void address_lengths(cts_t *t)
{
    const uct_iface_attr_t *attr = &cts_entity(t)->attr;

    check_length("device_addr_len", attr->device_addr_len);
    check_length("iface_addr_len", attr->iface_addr_len);
    if (cts_has(cts_entity(t), UCT_IFACE_FLAG_CONNECT_TO_EP)) {
        check_length("ep_addr_len", attr->ep_addr_len);
    }
}

CTS_CASE(address_lengths,
         .about = "Each address is short enough for UCP to pass it on.",
         .rules = "IFACE-20", .setup = CTS_SETUP_IFACE, .ranks = 1);

static void reachable(cts_t *t)
{
    bool expected = cts_resource(t)->device_type != UCT_DEVICE_TYPE_SELF;
    cts_address_t address;

    cts_address_get(cts_entity(t), NULL, &address);
    cts_oob_send(t, cts_peer(t), &address, sizeof(address));
    cts_oob_recv_idle(t, cts_peer(t), &address, sizeof(address));
    for (unsigned round = 0; round < 3; ++round) {
        cts_check(expected ? "IFACE-13" : "IFACE-14", "peer-reachability",
                  cts_is_reachable(cts_entity(t), &address) == expected,
                  "an iface of another process is called %s",
                  expected ? "unreachable" : "reachable");
    }
    cts_barrier_idle(t);
}

/* The suite uses this same call to decide whether an accelerator's transport is
 * in-process, so there it proves nothing. */
CTS_NEED("known-reach", "is an accelerator that reaches no other process",
         !resource->in_process ||
                 (resource->device_type == UCT_DEVICE_TYPE_SELF));

CTS_CASE(reachable,
         .about = "An idle peer in another process is reachable, unless the "
                  "device is a loop-back.",
         .rules = "IFACE-13 IFACE-14", .setup = CTS_SETUP_IFACE,
         .flags = CTS_KEEP_PROCESSES, .needs.also = "known-reach");
