#include "explore/triage.h"

#include "explore/finding.h"
#include "explore/search.h"

#define SHRINK_SECONDS 10.0
#define SHRINK_ROUNDS  3

/* The number of runs that show whether a failure depends on timing. */
#define SAMPLES 6

typedef struct shrinking {
    cts_triage_t *triage;
    unsigned tries;
    double deadline;
} shrinking_t;

/* Plays the sequence at most `tries` times, until `enough` runs have had the
 * symptom of triage->failure. Returns how many had it. */
static unsigned count_failures(cts_triage_t *triage,
                               const cts_sequence_t *sequence, unsigned tries,
                               unsigned enough, double wait_timeout)
{
    unsigned failures = 0;

    while ((tries > 0) && (failures < enough)) {
        unsigned count = CTS_MIN(tries, cts_explore_jobs(triage->inventory));
        cts_explore_run_t runs[CTS_EXPLORE_JOBS_MAX];

        for (unsigned i = 0; i < count; ++i) {
            runs[i].sequence = *sequence;
        }
        if (!cts_explore_run(triage->inventory, triage->dut, runs, count,
                             wait_timeout)) {
            break;
        }
        for (unsigned i = 0; i < count; ++i) {
            bool alike = cts_fail_alike(runs[i].job, triage->failure);

            cts_job_free(alike ? triage->failure : runs[i].job);
            triage->failure = alike ? runs[i].job : triage->failure;
            failures += alike;
        }
        tries -= count;
    }
    return failures;
}

static bool still_fails(void *arg, const cts_sequence_t *candidate)
{
    const shrinking_t *shrinking = arg;

    return (cts_now() < shrinking->deadline) &&
           (count_failures(shrinking->triage, candidate, shrinking->tries, 1,
                           CTS_SHORT_TIMEOUT) > 0);
}

static void drop_variant(shrinking_t *shrinking)
{
    cts_triage_t *triage     = shrinking->triage;
    const cts_dut_t *variant = triage->dut;
    cts_sequence_t plain     = triage->sequence;

    while (triage->dut->variant != NULL) {
        --triage->dut;
    }
    plain.variant[0] = '\0';
    cts_model_remove_illegal(&triage->dut->resource, &plain);
    if ((triage->dut != variant) && (triage->dut->problem == NULL) &&
        (count_failures(triage, &plain, 2 * SAMPLES, 1, CTS_SHORT_TIMEOUT) >
         0)) {
        triage->sequence = plain;
    } else {
        triage->dut = variant;
    }
}

/* The first round plays each candidate only once for each job. If the failure
 * depends on timing, later rounds play each candidate more often. */
void cts_triage_shrink(cts_triage_t *triage)
{
    double seconds = SHRINK_SECONDS * triage->inventory->options->time_scale;
    shrinking_t shrinking = {triage, cts_explore_jobs(triage->inventory),
                             cts_now() + seconds};

    for (unsigned round = 0; round < SHRINK_ROUNDS; ++round) {
        unsigned before = triage->sequence.count, failures;

        cts_shrink(&triage->dut->resource, &triage->sequence, still_fails,
                   &shrinking);
        if ((round > 0) && (triage->sequence.count == before)) {
            break;
        }
        failures = count_failures(triage, &triage->sequence, SAMPLES, SAMPLES,
                                  CTS_SHORT_TIMEOUT);
        if ((failures == SAMPLES) || (failures == 0)) {
            break;
        }
        shrinking.tries = 2 * SAMPLES / failures;
    }
    drop_variant(&shrinking);
}

bool cts_triage_confirm(cts_triage_t *triage)
{
    return count_failures(triage, &triage->sequence, SAMPLES, 1,
                          CTS_FULL_TIMEOUT) > 0;
}
