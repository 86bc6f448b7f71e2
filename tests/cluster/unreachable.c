/* What a transport that cannot cross hosts says of a peer on another. */
#include <string.h>
#include <uct-cts/endpoint.h>
#include <uct-cts/process.h>

static void unreachable(cts_t *t)
{
    char own_kernel[CTS_BOOT_ID_SIZE], peer_kernel[CTS_BOOT_ID_SIZE];
    cts_address_t address;

    cts_boot_id(own_kernel);
    cts_oob_send(t, cts_peer(t), own_kernel, sizeof(own_kernel));
    cts_oob_recv_idle(t, cts_peer(t), peer_kernel, sizeof(peer_kernel));
    if (strcmp(own_kernel, peer_kernel) == 0) {
        cts_skip(
                "same-kernel",
                "the hosts are containers on one kernel, and may share memory");
    }

    cts_address_get(cts_entity(t), NULL, &address);
    cts_oob_send(t, cts_peer(t), &address, sizeof(address));
    cts_oob_recv_idle(t, cts_peer(t), &address, sizeof(address));
    cts_check("IFACE-14", "reachable",
              !cts_is_reachable(cts_entity(t), &address),
              "an iface of another host is called reachable");
}

CTS_NEED("single-host", "can cross hosts", !resource->crosses_hosts);

CTS_CASE(unreachable,
         .about = "A transport that cannot cross hosts calls a peer on another "
                  "host unreachable.",
         .rules = "IFACE-14", .setup = CTS_SETUP_IFACE,
         .flags      = CTS_ACROSS_HOSTS | CTS_KEEP_PROCESSES,
         .needs.also = "single-host");
