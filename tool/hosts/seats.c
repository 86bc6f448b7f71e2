/* Which host each process of a case runs on. */
#include "hosts/cluster.h"

#include "model/defects.h"
#include "results/result.h"
#include "runner/plan.h"

#include <stdlib.h>
#include <string.h>

/* The others have initiators and a target. */
static bool takes_turns(const cts_case_t *test_case)
{
    return (test_case->flags & CTS_ANY_LAYOUT) ||
           (test_case->setup == CTS_SETUP_MESH) || (test_case->layout != NULL);
}

static unsigned seats_used(const cts_target_t *target,
                           const cts_case_t *test_case)
{
    return takes_turns(test_case) ? target->seat_count :
                                    CTS_MIN(target->seat_count, 2);
}

const cts_seat_t *cts_seat_of(const cts_target_t *target,
                              const cts_case_t *test_case, unsigned process,
                              unsigned processes)
{
    /* Initiators talk only to the target, so none of them shares its host. */
    return &target->seats[takes_turns(test_case) ?
                                  process % target->seat_count :
                                  (process > 0) && (process == processes - 1)];
}

const char *cts_cluster_host_of(const cts_cluster_t *cluster,
                                const cts_job_t *job, unsigned rank)
{
    unsigned process = CTS_MIN(rank, job->ranks - 1) / job->per_process;

    return cluster->hosts[job->processes[process].host].name;
}

void cts_cluster_brief(const cts_cluster_t *cluster, cts_job_t *job,
                       const char *name)
{
    const cts_library_t *last = NULL;

    for (unsigned p = 0; p < job->process_count; ++p) {
        const cts_library_t *library =
                &cluster->hosts[job->processes[p].host].library;

        if ((last == NULL) || (strcmp(last->version, library->version) != 0)) {
            cts_defects_brief(library, name, job->task);
        }
        last = library;
    }
}

const cts_defect_t *cts_cluster_defect(const cts_cluster_t *cluster,
                                       const cts_job_t *job, const char *name,
                                       const cts_finding_t *finding)
{
    const cts_defect_t *defect = NULL;

    for (unsigned p = 0; (p < job->process_count) && (defect == NULL); ++p) {
        defect = cts_defect_match(
                &cluster->hosts[job->processes[p].host].library, name, finding);
    }
    return defect;
}

char *cts_seats_unmet(const cts_inventory_t *inventory,
                      const cts_target_t *target, const cts_case_t *test_case,
                      const cts_instance_t *instance)
{
    unsigned used         = seats_used(target, test_case);
    cts_instance_t seated = *instance;
    char *reason          = NULL, *named;

    if (target->seat_count == 0) {
        return cts_needs_unmet(test_case, instance);
    }
    if (!target->resource.crosses_hosts &&
        !(test_case->flags & CTS_ACROSS_HOSTS)) {
        return cts_format("cannot cross hosts");
    }
    for (unsigned i = 0; (i < used) && (reason == NULL); ++i) {
        seated.resource = &target->seats[i].resource;
        reason          = cts_needs_unmet(test_case, &seated);
        if ((reason != NULL) && (i > 0)) {
            named = cts_format(
                    "on %s: %s",
                    inventory->cluster->hosts[target->seats[i].host].name,
                    reason);
            free(reason);
            reason = named;
        }
    }
    return reason;
}

char *cts_seats_devices(const cts_target_t *target, const cts_case_t *test_case)
{
    char *names = NULL;

    for (unsigned i = 0; i < seats_used(target, test_case); ++i) {
        cts_add_word(&names, ",", target->seats[i].resource.device);
    }
    if ((names == NULL) && target->resource.leaves_host) {
        names = cts_format("%s", target->resource.device);
    }
    return names;
}

void cts_seats_describe(const cts_cluster_t *cluster, const cts_job_t *job,
                        json_t *result)
{
    json_t *hosts = json_array();
    char *names   = NULL, *quoted;

    for (unsigned p = 0; p < job->process_count; ++p) {
        cts_add_word(&names, ",", cluster->hosts[job->processes[p].host].name);
    }
    CTS_FOR_WORDS (name, names) {
        json_array_append_new(hosts, cts_json_text(name));
    }
    if (json_object_get(result, "again") != NULL) {
        quoted = cts_shell_quote(names);
        cts_json_set_text(result, "again", "%s %s %s",
                          (getenv("SLURM_STEP_NUM_TASKS") != NULL) ?
                                  "srun --mpi=pmix --nodelist" :
                                  "mpirun --host",
                          quoted, cts_json_get_text(result, "again"));
        free(quoted);
    }
    json_object_set_new(result, "hosts", hosts);
    free(names);
}
