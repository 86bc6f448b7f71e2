/*
 * --pairs: repeats each case on pairs of hosts, and concludes from the pairs
 * that failed which host or link is at fault.
 */
#ifndef CTS_HOST_PAIRS_H
#define CTS_HOST_PAIRS_H

#include "results/results.h"
#include "runner/plan.h"

/* The initiator's host and the target's; the same for a case of one process. */
typedef struct cts_host_pair {
    unsigned from;
    unsigned to;
} cts_host_pair_t;

/* For free(): each link in both directions, in rounds of disjoint pairs. */
cts_host_pair_t *cts_host_pairs_list(cts_pairs_t pairs, unsigned hosts,
                                     size_t *count);

/* With --pairs, replaces each entry but the workloads by one for each pair. */
void cts_host_pairs_spread(const cts_inventory_t *inventory, cts_plan_t *plan);

/* Replaces each entry by one for each of these pairs. Both ends of a pair may
 * be the same host. */
void cts_host_pairs_spread_over(const cts_inventory_t *inventory,
                                cts_plan_t *plan, cts_host_pair_t *pairs,
                                size_t count);

/* Whether both ends run on one kernel, as containers or processes do. */
bool cts_host_pair_is_local(const cts_inventory_t *inventory,
                            cts_host_pair_t pair);

typedef enum cts_outcome {
    CTS_UNTRIED,
    CTS_WORKS,
    CTS_FAILS
} cts_outcome_t;

/* `links` is a symmetric matrix of outcomes, a row for each host, with the
 * host's own cases on the diagonal. Whether that host is at fault: its own
 * cases fail, or it fails with two peers or more and works with none. */
bool cts_host_is_suspect(const uint8_t *links, unsigned hosts, unsigned host);

/* Reports a failure for each suspect host, and for each failing link between
 * other hosts. `statuses` has the status of each entry of the plan. */
void cts_report_suspects(const cts_inventory_t *inventory,
                         const cts_plan_t *plan, const uint8_t *statuses,
                         cts_on_result_t on_result, void *arg);

#endif
