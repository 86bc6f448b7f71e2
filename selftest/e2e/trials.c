/*
 * A plugin whose case has 20 trials. Those that match $FAILING fail, and those
 * that match $KNOWN fail as a known defect. Each adds its name to the file
 * $RAN.
 */
#include <uct-cts/catalog.h>
#include <uct-cts/core.h>

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

CTS_RULES(trials,
          {.id = "TRIAL-01", .level = CTS_MUST, .text = "Each passes."});

CTS_DEFECTS(trials, {.id           = "trials-known",
                     .cases        = "*/trials/*",
                     .rule         = "TRIAL-01",
                     .status       = CTS_FAIL,
                     .finding      = "known",
                     .intermittent = true,
                     .summary      = "A scripted failure.",
                     .evidence     = "selftest/e2e/trials.c"});

static void list_trials(cts_t *t)
{
    for (unsigned i = 0; i < 20; ++i) {
        cts_trial_add(t, "t %02u", i);
    }
}

static bool is_named_in(const cts_t *t, const char *variable)
{
    const char *glob = getenv(variable);

    return (glob != NULL) && (fnmatch(glob, cts_trial(t), 0) == 0);
}

static void twenty(cts_t *t)
{
    const char *path = getenv("RAN");
    FILE *ran        = (path != NULL) ? fopen(path, "a") : NULL;

    if (ran == NULL) {
        cts_broken("RAN names no file");
    }
    fprintf(ran, "%s\n", cts_trial(t));
    fclose(ran);
    cts_check(NULL, "known", !is_named_in(t, "KNOWN"), "is known to fail");
    cts_check(NULL, "new", !is_named_in(t, "FAILING"), "fails");
}

CTS_CASE(twenty, .about = "Each trial passes.", .area = "trials",
         .rules = "TRIAL-01", .setup = CTS_SETUP_NOTHING, .ranks = 1,
         .trials = list_trials, .sample = 4);
