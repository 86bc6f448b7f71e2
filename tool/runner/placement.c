#include "runner/placement.h"

#include "runner/variables.h"

#include <stdlib.h>
#include <string.h>

/* Whether the processes go to all hosts in turn. Any other case has its
 * initiators on the first host and its target on the second. */
static bool is_round_robin(const cts_case_t *test_case)
{
    return (test_case->flags & CTS_ANY_LAYOUT) ||
           (test_case->setup == CTS_SETUP_MESH) || (test_case->layout != NULL);
}

static unsigned hosts_used(const cts_dut_t *dut, const cts_case_t *test_case)
{
    return is_round_robin(test_case) ? dut->placement_count :
                                       CTS_MIN(dut->placement_count, 2);
}

const cts_placement_t *cts_placement_of(const cts_dut_t *dut,
                                        const cts_case_t *test_case,
                                        unsigned process, unsigned processes)
{
    /* Initiators talk only to the target, so none of them shares its host. */
    return &dut->placements[is_round_robin(test_case) ?
                                    process % dut->placement_count :
                                    (process > 0) &&
                                            (process == processes - 1)];
}

const char *cts_placement_host(const cts_cluster_t *cluster,
                               const cts_job_t *job, unsigned rank)
{
    unsigned process = CTS_MIN(rank, job->ranks - 1) / job->per_process;

    return cluster->hosts[job->processes[process].host].name;
}

char *cts_placement_unmet(const cts_inventory_t *inventory, cts_entry_t *entry)
{
    const cts_dut_t *dut        = entry->dut;
    const cts_case_t *test_case = entry->test_case;
    unsigned used               = hosts_used(dut, test_case);
    cts_instance_t placed       = entry->instance;
    char *reason                = NULL, *named;

    if (!dut->resource.crosses_hosts && (entry->instance.hosts > 1) &&
        !(test_case->flags & CTS_ACROSS_HOSTS)) {
        CTS_COPY(entry->skip_id, "cannot-cross-hosts");
        return cts_format("cannot cross hosts");
    }
    for (unsigned i = 0; (i < used) && (reason == NULL); ++i) {
        placed.resource = &dut->placements[i].resource;
        reason          = cts_needs_unmet(test_case, &placed, entry->skip_id);
        if ((reason != NULL) && (i > 0)) {
            named = cts_format(
                    "on %s: %s",
                    inventory->cluster->hosts[dut->placements[i].host].name,
                    reason);
            free(reason);
            reason = named;
        }
    }
    return reason;
}

char *cts_placement_devices(const cts_dut_t *dut, const cts_case_t *test_case)
{
    char *names = NULL;

    for (unsigned i = 0; i < hosts_used(dut, test_case); ++i) {
        cts_add_word(&names, ",", dut->placements[i].resource.device);
    }

    return names;
}

void cts_placement_describe(const cts_cluster_t *cluster, const cts_job_t *job,
                            cts_result_t *result)
{
    char *names = NULL;

    for (unsigned p = 0; p < job->process_count; ++p) {
        const char *name = cluster->hosts[job->processes[p].host].name;

        cts_add_word(&names, ",", name);
        cts_result_add(result, &result->hosts, name);
    }
    if (result->again[0] != '\0') {
        char *quoted = cts_shell_quote(names);

        result->again = cts_result_text(
                result, "%s %s %s%s",
                (getenv("SLURM_STEP_NUM_TASKS") != NULL) ?
                        "srun --mpi=pmix --nodelist" :
                        "mpirun --host",
                quoted, (cts_variables_prefix()[0] != '\0') ? "env " : "",
                result->again);
        free(quoted);
    }
    free(names);
}

void cts_placements_free(cts_inventory_t *inventory)
{
    for (size_t i = 0; i < inventory->dut_count; ++i) {
        cts_dut_t *dut = &inventory->duts[i];

        for (unsigned host = 0; host < dut->placement_count; ++host) {
            if (dut->placements[host].problem != NULL) {
                cts_job_free(dut->placements[host].problem);
            }
        }
        dut->problem = NULL;
        free(dut->placements);
    }
}
