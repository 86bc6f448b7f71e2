/*
 * The parts of the manifest that the runner can see for itself: the host, and
 * what its environment changes about UCX.
 */
#ifndef CTS_SYSTEM_H
#define CTS_SYSTEM_H

#include "results/result.h"
#include "runner/inventory.h"

/* Adds them to a manifest that has its "ucx" member. */
void cts_describe_system(json_t *manifest, const cts_inventory_t *inventory);

#endif
