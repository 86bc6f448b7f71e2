/* Which pairs of hosts exchange data, and which of them got a slow transport.
 */
#include "doctor/doctor.h"

#include "runner/placement.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Up to this many hosts, all pairs are no more than a ring and a sample. */
#define FEW_HOSTS 5

/* A pair has fallen back if its transports are this many times slower. */
#define SLOWER 2

cts_host_pair_t *cts_doctor_pairs(unsigned hosts, uint64_t seed, size_t *count)
{
    cts_host_pair_t *pairs = cts_host_pairs_list(
            (hosts <= FEW_HOSTS) ? CTS_PAIRS_ALL : CTS_PAIRS_RING, hosts,
            count);

    /* An odd step leads from each even host to an odd one, so few pairs share a
     * host. */
    for (int back = 0; (hosts > FEW_HOSTS) && (back <= 1); ++back) {
        unsigned step = 3 + (2 * (cts_mix(seed, hosts) % ((hosts - 4) / 2)));

        for (unsigned host = 0; host + 1 < hosts; host += 2) {
            unsigned other = (host + step) % hosts;

            *CTS_APPEND(pairs, *count) = back ? (cts_host_pair_t){other, host} :
                                                (cts_host_pair_t){host, other};
        }
    }
    for (unsigned host = 0; host < hosts; ++host) {
        CTS_APPEND(pairs, *count);
    }
    memmove(pairs + hosts, pairs, (*count - hosts) * sizeof(*pairs));
    for (unsigned host = 0; host < hosts; ++host) {
        pairs[host] = (cts_host_pair_t){host, host};
    }
    return pairs;
}

char *cts_doctor_place(const cts_doctor_t *doctor, cts_host_pair_t pair)
{
    const cts_cluster_t *cluster = doctor->inventory->cluster;

    if (cluster == NULL) {
        return cts_format("%s", "");
    }
    return (pair.from == pair.to) ?
                   cts_format(" on %s", cluster->hosts[pair.to].name) :
                   cts_format(" between %s and %s",
                              cluster->hosts[CTS_MIN(pair.from, pair.to)].name,
                              cluster->hosts[CTS_MAX(pair.from, pair.to)].name);
}

/* The best that the transports claim, on any device of the first host. */
typedef struct speed {
    double latency;
    double bandwidth;
} speed_t;

static speed_t speed_of(const cts_inventory_t *inventory,
                        const char *transports)
{
    speed_t best = {INFINITY, 0};

    for (size_t i = 0; i < inventory->dut_count; ++i) {
        const cts_resource_t *resource = &inventory->duts[i].resource;
        const uct_iface_attr_t *attr   = &resource->attr;
        double bandwidth = attr->bandwidth.dedicated + attr->bandwidth.shared;

        if (cts_has_word(transports, resource->tl) && (bandwidth > 0)) {
            best.latency =
                    CTS_MIN(best.latency, attr->latency.c + attr->overhead);
            best.bandwidth = CTS_MAX(best.bandwidth, bandwidth);
        }
    }
    return best;
}

static bool is_slower(const cts_inventory_t *inventory, const char *these,
                      const char *others)
{
    speed_t a = speed_of(inventory, these), b = speed_of(inventory, others);

    return (a.bandwidth > 0) && ((a.latency > SLOWER * b.latency) ||
                                 (SLOWER * a.bandwidth < b.bandwidth));
}

static void say_slower(cts_doctor_t *doctor, json_t *places, bool are_local)
{
    const char *transports, *others;
    json_t *own, *theirs;

    json_object_foreach (places, transports, own) {
        json_object_foreach (places, others, theirs) {
            char *where;

            if (!is_slower(doctor->inventory, transports, others)) {
                continue;
            }
            where = cts_names_text(own);
            cts_doctor_say(
                    doctor,
                    "SLOW UCP falls back to %s %s; other pairs use %s. %s",
                    transports, where, others,
                    are_local ? "Containers on one host must share the "
                                "IPC namespace and /dev/shm." :
                                "Compare their devices and settings.");
            free(where);
            break;
        }
    }
}

void cts_say_fallbacks(cts_doctor_t *doctor, const cts_readings_t *exchanges)
{
    for (int are_local = 0; are_local <= 1; ++are_local) {
        json_t *places = json_object();

        for (const cts_reading_t *r = exchanges->items;
             r < exchanges->items + exchanges->count; ++r) {
            char *transports = cts_choice_transports(r->choice);
            char *place      = cts_doctor_place(doctor, r->pair);

            if ((transports != NULL) && (place[0] != '\0') &&
                (r->memory->gpu == NULL) &&
                (cts_host_pair_is_local(doctor->inventory, r->pair) ==
                 are_local) &&
                !cts_json_has_string(json_object_get(places, transports),
                                     place + 1)) {
                cts_names_add(places, transports, place + 1);
            }
            free(place);
            free(transports);
        }
        say_slower(doctor, places, are_local);
        json_decref(places);
    }
}
