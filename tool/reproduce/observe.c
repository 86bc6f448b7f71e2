/* Sees a known defect happen on this host, for the report's stack and count. */
#include "reproduce/reproduce.h"

#include "explore/finding.h"
#include "explore/run.h"
#include "model/defects.h"
#include "runner/run.h"

#include <stdlib.h>
#include <string.h>

/* Of the cases that a defect is listed for, so many are tried. */
#define CANDIDATES_MAX 24

typedef struct search {
    cts_reproduction_t *own;
    size_t found; /* The entry that showed it */
} search_t;

static bool covers(const char *id, const char *name)
{
    const cts_registry_t *registry = cts_registry();

    for (size_t i = 0; i < registry->defect_count; ++i) {
        if ((strcmp(registry->defects[i]->id, id) == 0) &&
            cts_defect_covers(registry->defects[i], name)) {
            return true;
        }
    }
    return false;
}

/* Gives whether the result has the defect. */
static bool note(cts_reproduction_t *own, const cts_result_t *result)
{
    bool shows = cts_list_has(&result->defects, own->id);

    if (shows && (own->result == NULL)) {
        json_t *json = cts_result_to_json(result);

        own->result = cts_result_from_json(json, NULL);
        json_decref(json);
    }
    return shows;
}

static bool on_candidate(void *arg, size_t index, cts_result_t *result)
{
    search_t *search = arg;
    bool is_first    = search->own->result == NULL;

    search->found =
            (note(search->own, result) && is_first) ? index : search->found;
    return true;
}

static bool is_needless(void *arg, size_t index)
{
    return ((search_t *)arg)->own->result != NULL;
}

static bool on_repeat(void *arg, size_t index, cts_result_t *result)
{
    cts_reproduction_t *own = arg;

    ++own->runs;
    own->showings += note(own, result);
    return true;
}

static void replay(cts_reproduction_t *own, unsigned runs)
{
    const cts_dut_t *dut =
            cts_explore_dut(own->inventory, own->sequence, own->id);
    cts_exploration_t exploration = {own->inventory};
    cts_explore_run_t run         = {*own->sequence};
    char *shape                   = cts_sequence_shape(own->sequence);

    own->name = cts_format("the sequence " CTS_SEQUENCE_FILE);
    while ((own->runs < runs) && cts_explore_run(own->inventory, dut, &run, 1,
                                                 CTS_SHORT_TIMEOUT * 10)) {
        cts_result_t *result =
                cts_finding_verdict(&exploration, dut, shape, run.job, NULL);

        on_repeat(own, 0, result);
        cts_result_free(result);
        cts_job_free(run.job);
    }
    free(shape);
}

void cts_reproduction_observe(cts_reproduction_t *own, unsigned runs)
{
    cts_plan_t all = cts_plan_make(own->inventory), some = {0};
    search_t search = {own};

    for (size_t i = 0; (i < all.count) && (some.count < CANDIDATES_MAX); ++i) {
        if ((all.entries[i].skip == NULL) &&
            covers(own->id, all.entries[i].name)) {
            *CTS_APPEND(some.entries, some.count) = all.entries[i];
        }
    }
    if (some.count > 0) {
        if (runs > 0) {
            cts_run_plan(own->inventory, &some,
                         &(cts_observer_t){.is_done    = is_needless,
                                           .on_verdict = on_candidate,
                                           .arg        = &search});
        }
        own->name = cts_format("%s", some.entries[search.found].name);
        for (unsigned i = 0; (i < runs) && (cts_pool_interrupted() == 0); ++i) {
            cts_run_plan(
                    own->inventory,
                    &(cts_plan_t){&some.entries[search.found], 1},
                    &(cts_observer_t){.on_verdict = on_repeat, .arg = own});
        }
    } else if (own->sequence != NULL) {
        replay(own, runs);
    }
    free(some.entries);
    cts_plan_free(&all);
}
