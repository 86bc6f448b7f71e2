/*
 * Tells a problem of the host from a fault of the transport. A failure is the
 * host's only if it has the symptoms of a limit, and that limit is low there.
 */
#ifndef CTS_LIMITS_H
#define CTS_LIMITS_H

#include "runner/inventory.h"

/* The findings of results that are a problem of the host. */
#define CTS_HOST_LIMIT   "host-limit"
#define CTS_HOST_SETTING "host-setting"

/* Sets the inventory's `most_jobs`, and adds each low limit to its `problems`
 * and its notices. */
void cts_limits_measure(cts_inventory_t *inventory);

/* Makes a red result `broken`, with the remedy, if one of the job's hosts has a
 * problem that explains it. */
void cts_limits_blame(const cts_inventory_t *inventory, const cts_job_t *job,
                      cts_result_t *result);

/* The same for the finding of a probe that failed on this host. */
void cts_limits_blame_probe(const cts_inventory_t *inventory, cts_job_t *job);

#endif
