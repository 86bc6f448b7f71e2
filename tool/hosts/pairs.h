/*
 * --pairs: repeats each case on pairs of hosts, and concludes from the pairs
 * that failed which host or link is at fault.
 */
#ifndef CTS_PAIRS_H
#define CTS_PAIRS_H

#include "runner/plan.h"

#include <jansson.h>

/* The initiator's host and the target's; the same for a case of one process. */
typedef struct cts_host_pair {
    unsigned from;
    unsigned to;
} cts_host_pair_t;

/* For free(): each link in both directions, in rounds of disjoint pairs. */
cts_host_pair_t *cts_pairs_list(cts_pairs_t pairs, unsigned hosts,
                                size_t *count);

/* With --pairs, replaces each entry but the workloads by one for each pair. */
void cts_pairs_spread(const cts_inventory_t *inventory, cts_plan_t *plan);

typedef enum cts_outcome {
    CTS_UNTRIED,
    CTS_WORKS,
    CTS_FAILS
} cts_outcome_t;

/* `links` is a symmetric matrix of outcomes, a row for each host, with the
 * host's own cases on the diagonal. Whether that host is at fault: its own
 * cases fail, or it fails with two peers or more and works with none. */
bool cts_host_is_suspect(const uint8_t *links, unsigned hosts, unsigned host);

/* A verdict for each suspect host, and each failing link between others.
 * `statuses` has one for each entry. */
json_t *cts_pairs_blame(const cts_inventory_t *inventory,
                        const cts_plan_t *plan, const uint8_t *statuses);

#endif
