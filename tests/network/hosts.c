#include "hosts.h"

#include <uct-cts/namespace.h>

#include <ifaddrs.h>
#include <net/if.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* In these commands, @ is the number of the host and ^ that of the other. */
#define ADDRESS(_device, _address) "address add " _address " dev " _device "\n"
#define ADDRESS6(_address)         ADDRESS(MAIN_DEVICE " nodad", _address)
#define UP(_device)                "link set " _device " up\n"
#define SUBNET                     ADDRESS(MAIN_DEVICE, "10.1.0.@/24")

/* A link whose other end is on the same host, as that to a BMC or a guest. */
#define PRIVATE_LINK(_device) \
    "link add " _device " type veth peer name far\n" UP("far") UP(_device)

typedef struct shape {
    const char *name;
    const char *commands;
    bool has_second_link;
} shape_t;

/* clang-format off */
static const shape_t shapes[] = {
        {"subnet", SUBNET},
        {"default_routes",
         ADDRESS(MAIN_DEVICE, "10.@.0.1/24")
         "route add default via 10.^.0.1 dev " MAIN_DEVICE " onlink\n"},
        {"ipv6", ADDRESS6("fd00::@/64")},
        {"small_mtu", SUBNET "link set " MAIN_DEVICE " mtu 296\n"},
        {"several_addresses",
         SUBNET ADDRESS(MAIN_DEVICE, "10.3.0.@/24") ADDRESS6("fd00::@/64")},
        {"several_devices", SUBNET ADDRESS("eth1", "10.2.0.@/24") UP("eth1"),
         .has_second_link = true},
        {"mixed_versions",
         SUBNET ADDRESS("eth1 nodad", "fd00::@/64") UP("eth1"),
         .has_second_link = true},
        {"link_local", ADDRESS(MAIN_DEVICE, "169.254.0.@/16")},
        {"link_local_ipv6", ADDRESS6("fe80::@/64")},
        {"private_link",
         SUBNET PRIVATE_LINK("usb0") ADDRESS("usb0", "169.254.7.7/24")},
        {"private_subnet",
         SUBNET PRIVATE_LINK("guest0") ADDRESS("guest0", "192.168.122.1/24")},
        {"bridge",
         SUBNET "link add docker0 type bridge\n" PRIVATE_LINK("port")
         "link set port master docker0\n"
         UP("docker0") ADDRESS("docker0", "172.17.0.1/16")}};
/* clang-format on */

void hosts_configure(const char *commands)
{
    /* An ordinary user's PATH may lack the folder of `ip`. */
    /* NOLINTNEXTLINE(cert-env33-c) */
    FILE *ip = popen("PATH=$PATH:/usr/sbin:/sbin exec ip -batch -", "w");

    signal(SIGPIPE, SIG_IGN);
    if ((ip == NULL) || (fputs(commands, ip) < 0) || (pclose(ip) != 0)) {
        cts_skip("no-virtual-network",
                 "needs `ip` of iproute2, and veth, bridge and IPv6 in the "
                 "kernel");
    }
}

/* The ends have different indices, or the kernel would take up to a second to
 * note that the link is up. */
static void add_link(unsigned number, pid_t peer)
{
    char *command =
            cts_format("link add eth%1$u index %2$u type veth peer name "
                       "eth%1$u index %3$u netns %4$d\n",
                       number, 100 + number, 200 + number, peer);

    hosts_configure(command);
    free(command);
}

static bool all_are_running(void)
{
    struct ifaddrs *all;
    bool running = getifaddrs(&all) == 0;

    for (struct ifaddrs *one = running ? all : NULL; one != NULL;
         one                 = one->ifa_next) {
        running &= !(one->ifa_flags & IFF_UP) || (one->ifa_flags & IFF_RUNNING);
    }
    freeifaddrs(all);
    return running;
}

static void configure_shape(cts_t *t, const shape_t *shape)
{
    char *commands = cts_format(UP(MAIN_DEVICE) "%s", shape->commands);

    for (char *at = commands; (at = strpbrk(at, "@^")) != NULL;) {
        *at = (char)('1' + ((*at == '@') ? cts_rank(t) : cts_peer(t)));
    }
    hosts_configure(commands);
    free(commands);
}

void hosts_enter(cts_t *t)
{
    const shape_t *shape = shapes;
    pid_t target         = getpid();

    for (size_t i = 0; i < CTS_COUNT(shapes); ++i) {
        shape = cts_param_is(t, shapes[i].name) ? &shapes[i] : shape;
    }
    cts_unshare_apart(t, CLONE_NEWNET);
    cts_bcast(t, CTS_TARGET, &target, sizeof(target));
    for (unsigned i = 0;
         cts_is(t, CTS_INITIATOR) && (i <= shape->has_second_link); ++i) {
        add_link(i, target);
    }
    cts_barrier_idle(t);
    configure_shape(t, shape);
    cts_barrier_idle(t);
    CTS_WAIT_UNTIL(all_are_running(), .endless = true);
    cts_barrier_idle(t);
}

const cts_resource_t *hosts_resource(cts_t *t, const char *device)
{
    static CTS_PER_JOB cts_resource_t resource;
    const cts_resource_t *found = NULL;
    size_t count;
    cts_resource_t *all = cts_resources_like(cts_resource(t), &count);

    for (size_t i = 0; i < count; ++i) {
        if (strcmp(all[i].device, device) == 0) {
            resource = all[i];
            found    = &resource;
        }
    }
    free(all);
    return found;
}
