#include "explore/inquiry.h"

#include "explore/finding.h"
#include "explore/search.h"

#define SHRINK_SECONDS 10.0
#define SHRINK_ROUNDS  3

/* So many plays show whether a failure depends on timing. */
#define SAMPLES 6

typedef struct shrinking {
    cts_inquiry_t *inquiry;
    unsigned tries;
    double deadline;
} shrinking_t;

/* Plays it until it has failed alike `enough` times, and tells how often it
 * did. */
static unsigned count_failures(cts_inquiry_t *inquiry,
                               const cts_sequence_t *sequence, unsigned tries,
                               unsigned enough, double patience)
{
    unsigned failures = 0;

    while ((tries > 0) && (failures < enough)) {
        unsigned count = CTS_MIN(tries, cts_trial_width(inquiry->inventory));
        cts_trial_t trials[CTS_TRIAL_WIDTH_MAX];

        for (unsigned i = 0; i < count; ++i) {
            trials[i].sequence = *sequence;
        }
        if (!cts_trial_run(inquiry->inventory, inquiry->target, trials, count,
                           patience)) {
            break;
        }
        for (unsigned i = 0; i < count; ++i) {
            bool alike = cts_fail_alike(trials[i].job, inquiry->failure);

            cts_job_free(alike ? inquiry->failure : trials[i].job);
            inquiry->failure = alike ? trials[i].job : inquiry->failure;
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
           (count_failures(shrinking->inquiry, candidate, shrinking->tries, 1,
                           CTS_QUICK_PATIENCE) > 0);
}

static void drop_variant(shrinking_t *shrinking)
{
    cts_inquiry_t *inquiry      = shrinking->inquiry;
    const cts_target_t *variant = inquiry->target;
    cts_sequence_t plain        = inquiry->sequence;

    while (inquiry->target->variant != NULL) {
        --inquiry->target;
    }
    plain.variant[0] = '\0';
    cts_model_mend(&inquiry->target->resource, &plain);
    if ((inquiry->target != variant) && (inquiry->target->problem == NULL) &&
        (count_failures(inquiry, &plain, 2 * SAMPLES, 1, CTS_QUICK_PATIENCE) >
         0)) {
        inquiry->sequence = plain;
    } else {
        inquiry->target = variant;
    }
}

/* The first round is hasty. If the failure proves to depend on timing, the next
 * ones give each candidate enough tries to show it. */
void cts_inquiry_shrink(cts_inquiry_t *inquiry)
{
    double seconds = SHRINK_SECONDS * inquiry->inventory->options->time_scale;
    shrinking_t shrinking = {inquiry, cts_trial_width(inquiry->inventory),
                             cts_now() + seconds};

    for (unsigned round = 0; round < SHRINK_ROUNDS; ++round) {
        unsigned before = inquiry->sequence.count, failures;

        cts_shrink(&inquiry->target->resource, &inquiry->sequence, still_fails,
                   &shrinking);
        if ((round > 0) && (inquiry->sequence.count == before)) {
            break;
        }
        failures = count_failures(inquiry, &inquiry->sequence, SAMPLES, SAMPLES,
                                  CTS_QUICK_PATIENCE);
        if ((failures == SAMPLES) || (failures == 0)) {
            break;
        }
        shrinking.tries = 2 * SAMPLES / failures;
    }
    drop_variant(&shrinking);
}

bool cts_inquiry_confirm(cts_inquiry_t *inquiry)
{
    return count_failures(inquiry, &inquiry->sequence, SAMPLES, 1,
                          CTS_FULL_PATIENCE) > 0;
}
