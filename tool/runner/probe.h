/* Runs the probes, through which the runner learns about this host's UCX. */
#ifndef CTS_PROBE_H
#define CTS_PROBE_H

#include "runner/inventory.h"

/* The DUT is NULL for a probe that needs none. */
cts_job_t *cts_probe_prepare(const cts_inventory_t *inventory, const char *name,
                             const cts_dut_t *wanted, const char *arguments);

/* Starts the job while no other runs, and gives it back when it is over. */
cts_job_t *cts_probe_run(const cts_inventory_t *inventory, cts_job_t *job);

/* False if the probe did not get as far as a record of this size. */
bool cts_probe_read(const cts_job_t *job, size_t index, void *record,
                    size_t size);

/* Whether the probe `query` could not open its resource. */
bool cts_probe_has_failed(const cts_job_t *job);

#endif
