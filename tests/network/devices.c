/* Two hosts, in networks of the shapes that sites really have. */
#include "hosts.h"

#include <uct-cts/endpoint.h>
#include <uct-cts/namespace.h>

#include <stdlib.h>
#include <string.h>

#define DEVICES_MAX 8

static const cts_resource_t *offered(cts_t *t, const char *device)
{
    const cts_resource_t *resource = hosts_resource(t, device);

    cts_check(NULL, "not-offered", resource != NULL,
              "the device %s is not offered", device);
    return resource;
}

static void routed(cts_t *t)
{
    cts_scenario_run(t, &(cts_scenario_t){offered(t, MAIN_DEVICE)});
}

CTS_CASE_ON_BOTH(routed, .about = "A peer to which a route leads gets traffic.",
                 .rules  = "HOST-03",
                 .params = "subnet default_routes ipv6 small_mtu "
                           "several_addresses",
                 ON_TWO_HOSTS(CTS_ANY_MODE));

/* A trial for each device of the target that a device of the initiator calls
 * reachable. */
static void list_reachable(cts_t *t)
{
    struct {
        size_t count;
        char names[DEVICES_MAX][CTS_NAME_MAX];
        cts_address_t addresses[DEVICES_MAX];
    } target = {0};
    cts_entity_t *entities[DEVICES_MAX];
    size_t count;
    cts_resource_t *own = cts_resources_like(cts_resource(t), &count);

    target.count = count = CTS_MIN(count, (size_t)DEVICES_MAX);
    for (size_t i = 0; i < count; ++i) {
        entities[i] = cts_entity_open(&own[i], NULL);
        memcpy(target.names[i], own[i].device, CTS_NAME_MAX);
        cts_address_get(entities[i], NULL, &target.addresses[i]);
    }
    cts_bcast(t, CTS_TARGET, &target, sizeof(target));
    for (size_t i = 0; i < count; ++i) {
        for (size_t j = 0; cts_is(t, CTS_INITIATOR) && (j < target.count);
             ++j) {
            if (cts_is_reachable(entities[i], &target.addresses[j])) {
                cts_trial_add(t, "%s:%s", own[i].device, target.names[j]);
            }
        }
        cts_entity_close(entities[i]);
    }
    free(own);
}

static void each_device(cts_t *t)
{
    char *names = cts_format("%s", cts_trial(t)), *rest = names;
    const char *first = strsep(&rest, ":");
    const cts_resource_t *resource =
            offered(t, cts_is(t, CTS_INITIATOR) ? first : rest);

    free(names);
    cts_scenario_run(t,
                     &(cts_scenario_t){resource, .may_be_unreachable = true});
}

CTS_CASE(each_device,
         .about = "Each device that calls a device of the other host reachable "
                  "gets traffic to it.",
         .rules = "HOST-02",
         .params = "several_devices mixed_versions link_local link_local_ipv6 "
                   "private_link private_subnet bridge",
         .trials = list_reachable, ON_TWO_HOSTS(CTS_ANY_MODE));

static CTS_PER_JOB bool link_is_down;

static void take_link_down(cts_t *t, cts_scenario_step_t step,
                           cts_entity_t *entity)
{
    if (cts_param_is(t, cts_scenario_step_name(step))) {
        link_is_down = cts_is(t, CTS_TARGET);
        if (link_is_down) {
            hosts_configure("link set " MAIN_DEVICE " down\n");
        }
        cts_barrier_idle(t);
    }
}

static bool bring_link_up(void)
{
    if (link_is_down) {
        link_is_down = false;
        hosts_configure("link set " MAIN_DEVICE " up\n");
    }
    return false;
}

static void link_returns(cts_t *t)
{
    /* The kernel would take a second to try again. */
    cts_proc_write("/proc/sys/net/ipv4/neigh/" MAIN_DEVICE "/retrans_time_ms",
                   "20");
    hosts_configure("route replace 10.1.0.0/24 dev " MAIN_DEVICE
                    " rto_min 20ms\n");
    cts_scenario_run(t, &(cts_scenario_t){offered(t, MAIN_DEVICE),
                                          .on_step  = take_link_down,
                                          .relieve  = bring_link_up,
                                          .patience = 0.02});
}

CTS_CASE_ON_BOTH(link_returns,
                 .about = "The target's link is down for a moment. The traffic "
                          "arrives or fails, and a new connection works.",
                 .rules = "HOST-04", .params = "connect traffic",
                 ON_TWO_HOSTS(CTS_ANY_MODE));
