#include "explore/explore.h"
#include "explore/finding.h"
#include "explore/model.h"
#include "explore/run.h"

#include <stdlib.h>
#include <string.h>

const cts_dut_t *cts_explore_dut(const cts_inventory_t *inventory,
                                 const cts_sequence_t *sequence,
                                 const char *path)
{
    for (const cts_dut_t *t = inventory->duts;
         t < inventory->duts + inventory->dut_count; ++t) {
        if ((t->resource.resource_type ==
             cts_sequence_resource_type(sequence)) &&
            (strcmp(t->resource.tl, sequence->transport) == 0) &&
            (strcmp((t->variant != NULL) ? t->variant->name : "",
                    sequence->variant) == 0) &&
            (t->problem == NULL) &&
            (cts_explore_memory(inventory, &t->resource) != NULL)) {
            return t;
        }
    }
    cts_die("%s: this host cannot open %s on %s%s%s; see `uct-cts devices`",
            path, sequence->transport, sequence->device,
            sequence->variant[0] ? " as the variant " : "", sequence->variant);
}

static void check_steps(const cts_resource_t *resource,
                        const cts_sequence_t *sequence, const char *path)
{
    cts_model_t model = cts_model_start(resource, sequence->ranks);

    for (unsigned i = 0; i < sequence->count; ++i) {
        const char *refusal = cts_model_step(&model, &sequence->steps[i]);

        if (refusal != NULL) {
            cts_die("%s: step %u, %s, is not legal on %s: %s", path, i + 1,
                    cts_step_word(sequence->steps[i].kind), sequence->transport,
                    refusal);
        }
    }
}

bool cts_explore_replay(const cts_exploration_t *exploration,
                        const cts_sequence_t *sequence, const char *path)
{
    const cts_inventory_t *inventory = exploration->inventory;
    const cts_dut_t *dut  = cts_explore_dut(inventory, sequence, path);
    cts_explore_run_t run = {*sequence};
    cts_result_t *verdict;
    char *shape;

    check_steps(&dut->resource, sequence, path);
    for (unsigned attempt = 1;; ++attempt) {
        if (!cts_explore_run(inventory, dut, &run, 1, CTS_FULL_TIMEOUT)) {
            return false;
        }
        if ((run.job->finding_count > 0) || (attempt == CTS_ATTEMPTS)) {
            break;
        }
        cts_job_free(run.job);
    }

    shape   = cts_sequence_shape(sequence);
    verdict = cts_finding_verdict(exploration, dut, shape, run.job, NULL);
    if (run.job->finding_count > 0) {
        cts_finding_save(exploration, dut, sequence, run.job, verdict);
    }
    exploration->on_verdict(exploration->arg, verdict);
    cts_result_free(verdict);
    cts_job_free(run.job);
    free(shape);
    return true;
}
