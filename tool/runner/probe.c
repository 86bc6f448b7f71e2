#include "runner/probe.h"

#include "runner/launch.h"

#include <string.h>

/* A probe gets at least this long, because a short --timeout is meant for the
 * cases. */
#define PROBE_TIMEOUT 60.0

cts_job_t *cts_probe_prepare(const cts_inventory_t *inventory, const char *name,
                             const cts_dut_t *wanted, const char *arguments)
{
    static const cts_dut_t no_dut;
    const cts_dut_t *dut    = (wanted != NULL) ? wanted : &no_dut;
    const cts_case_t *probe = cts_case_find("probe", name);
    cts_instance_t instance = cts_instance_default(inventory, probe, dut);
    cts_job_t *job =
            cts_launch_prepare(inventory, probe, dut, &instance, arguments);
    cts_task_t *task = job->task;

    job->timeout       = CTS_MAX(job->timeout, PROBE_TIMEOUT);
    task->wait_timeout = job->timeout / 2;
    CTS_COPY(task->rules, "IFACE-01");
    return job;
}

cts_job_t *cts_probe_run(const cts_inventory_t *inventory, cts_job_t *job)
{
    cts_pool_start(inventory->pool, job);
    return cts_launch_wait(inventory);
}

bool cts_probe_read(const cts_job_t *job, size_t index, void *record,
                    size_t size)
{
    bool present = (index < job->record_count) &&
                   (job->records[index]->length == size);

    if (present) {
        memcpy(record, job->records[index]->data, size);
    }
    return present;
}

bool cts_probe_has_failed(const cts_job_t *job)
{
    return (job->finding_count > 0) &&
           job->findings[job->finding_count - 1].ends_case &&
           ((job->record_count == 0) ||
            (job->findings[0].status == CTS_BROKEN));
}
