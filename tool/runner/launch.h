/*
 * Turns an instance of a case into a job for the pool. Conformance cases,
 * probes and the subcommands' internal cases all start this way.
 */
#ifndef CTS_LAUNCH_H
#define CTS_LAUNCH_H

#include "runner/inventory.h"

/* The case with each axis at its default. The target must outlive it. */
cts_instance_t cts_instance_default(const cts_inventory_t *inventory,
                                    const cts_case_t *test_case,
                                    const cts_target_t *target);

/* Sets the layout, once the axes have their values. */
void cts_instance_lay_out(const cts_case_t *test_case,
                          cts_instance_t *instance);

/* A job that is ready to start. Its task may still be adjusted. */
cts_job_t *cts_launch_prepare(const cts_inventory_t *inventory,
                              const cts_case_t *test_case,
                              const cts_target_t *target,
                              const cts_instance_t *instance,
                              const char *arguments);

/* Waits for the next job, and exits if a signal comes first. */
cts_job_t *cts_launch_wait(const cts_inventory_t *inventory);

#endif
