/*
 * Turns an instance of a case into a job for the pool. Conformance cases,
 * probes and the subcommands' internal cases all start this way.
 */
#ifndef CTS_LAUNCH_H
#define CTS_LAUNCH_H

#include "runner/inventory.h"

/* The case with each axis at its default. The DUT must outlive the instance. */
cts_instance_t cts_instance_default(const cts_inventory_t *inventory,
                                    const cts_case_t *test_case,
                                    const cts_dut_t *dut);

/* Sets the layout, once the axes have their values. */
void cts_instance_lay_out(const cts_case_t *test_case,
                          cts_instance_t *instance);

bool cts_instance_uses_gpu(const cts_instance_t *instance);
bool cts_instance_uses_hardware(const cts_instance_t *instance);

/* A job that is ready to start. Its task may still be adjusted. */
cts_job_t *cts_launch_prepare(const cts_inventory_t *inventory,
                              const cts_case_t *test_case, const cts_dut_t *dut,
                              const cts_instance_t *instance,
                              const char *arguments);

/* The UCX on the host of one of the job's processes. */
const cts_library_t *cts_launch_library(const cts_inventory_t *inventory,
                                        const cts_job_t *job, unsigned process);

/* Tells the job's task which known defects apply to the named case. */
void cts_launch_brief(const cts_inventory_t *inventory, cts_job_t *job,
                      const char *name);

/* Waits for the next job, and exits if a signal comes first. */
cts_job_t *cts_launch_wait(const cts_inventory_t *inventory);

#endif
