#include "runner/session.h"

#include "model/registry.h"
#include "report/render.h"
#include "results/catalog.h"
#include "runner/host_pairs.h"
#include "runner/manifest.h"
#include "runner/run.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct resumption {
    cts_session_t *session;
    json_t *indices; /* Of the entries, by name */
} resumption_t;

static cts_style_t choose_style(const cts_inventory_t *inventory)
{
    const cts_options_t *options = inventory->options;

    if (options->tap) {
        return CTS_STYLE_TAP;
    }
    if (options->quiet) {
        return CTS_STYLE_QUIET;
    }
    /* mpirun gives a terminal even where its own output is a file. */
    return (isatty(STDOUT_FILENO) && !cts_is_launched() && !options->verbose &&
            (options->wrap == NULL)) ?
                   CTS_STYLE_BAR :
                   CTS_STYLE_LINES;
}

static void show(cts_session_t *session, size_t index,
                 const cts_result_t *result)
{
    if (index < session->plan->count) {
        session->statuses[index] = result->status;
    }
    cts_tally_add(&session->tally, result);
    cts_causes_add(&session->causes, result, session->tally.strict);
    if (!session->is_silent) {
        cts_terminal_show(&session->terminal, &session->tally, result);
    }
}

static void record(cts_session_t *session, size_t index,
                   const cts_result_t *result)
{
    if (index >= session->plan->count) {
        index = session->plan->count + session->added++;
    }
    if (session->journal != NULL) {
        cts_journal_add(session->journal, index, result);
    }
    show(session, index, result);
}

void cts_session_add(cts_session_t *session, cts_result_t *result)
{
    record(session, SIZE_MAX, result);
}

static bool is_done(void *arg, size_t index)
{
    return ((cts_session_t *)arg)->statuses[index] != CTS_STATUS_LAST;
}

static void on_start(void *arg, size_t index)
{
    const cts_session_t *session = arg;
    const cts_dut_t *dut         = session->plan->entries[index].dut;

    if (session->journal != NULL) {
        cts_journal_begin(session->journal, index,
                          !cts_resource_is_software(&dut->resource));
    }
}

static bool on_verdict(void *arg, size_t index, cts_result_t *result)
{
    cts_session_t *session       = arg;
    const cts_options_t *options = session->inventory->options;

    if ((index < session->plan->count) && session->interrupted[index]) {
        result->interrupted = true;
    }
    if (session->baseline != NULL) {
        cts_baseline_apply(session->baseline, result);
    }
    record(session, index, result);
    return !options->fail_fast ||
           !cts_status_is_red(result->status, options->strict);
}

static size_t on_replayed(void *arg, cts_result_t *result)
{
    resumption_t *resumption = arg;
    cts_session_t *session   = resumption->session;
    const json_t *found = json_object_get(resumption->indices, result->name);
    size_t index        = json_integer_value(found);

    if ((found == NULL) || is_done(session, index)) {
        return SIZE_MAX;
    }
    if (session->baseline != NULL) {
        cts_baseline_apply(session->baseline, result);
    }
    show(session, index, result);
    return index;
}

/* A case that was cut off is not run again: it may be what ended the run. */
static void on_unfinished(void *arg, size_t index, bool cut_off)
{
    cts_session_t *session = ((resumption_t *)arg)->session;
    cts_result_t *result;

    if (index >= session->plan->count) {
        return;
    }
    session->interrupted[index] = true;
    if (cut_off) {
        result = cts_verdict_lost(session->inventory,
                                  &session->plan->entries[index]);
        on_verdict(session, index, result);
        cts_result_free(result);
    }
}

static void replay(cts_session_t *session)
{
    resumption_t resumption = {session, json_object()};

    for (size_t i = 0; i < session->plan->count; ++i) {
        json_t *name = cts_json_text(session->plan->entries[i].name);

        json_object_set_new(resumption.indices, json_string_value(name),
                            json_integer((json_int_t)i));
        json_decref(name);
    }
    cts_journal_replay(
            session->journal,
            &(cts_replay_t){on_replayed, on_unfinished, &resumption});
    json_decref(resumption.indices);
}

/* Refuses to resume with another set-up, whose results would be mixed with the
 * old ones. */
static void require_same_run(const char *folder, const json_t *old,
                             const json_t *head)
{
    static const cts_run_trait_t traits[] = {
            {"manifest host", "another host"},
            {"manifest ucx config_files", "another ucx.conf"},
            {"manifest preloaded", "other preloaded libraries"},
            {"plan digest", "other cases"},
            {0}};
    const char *other = cts_results_difference(old, head, traits);
    char *command     = NULL;
    json_t *word;
    size_t w;

    if (other == NULL) {
        return;
    }
    json_array_foreach (cts_json_at(old, "manifest command"), w, word) {
        command = cts_format("%s %s", (command != NULL) ? command : "",
                             cts_shell_quote(json_is_string(word) ?
                                                     json_string_value(word) :
                                                     ""));
    }
    cts_die("cannot resume %s: its run had %s. Add --resume to its command:%s",
            folder, other, (command != NULL) ? command : " unknown");
}

static json_int_t count_cases_and_variants(void)
{
    const cts_registry_t *registry = cts_registry();
    size_t count                   = registry->case_count;

    for (size_t i = 0; i < registry->transport_count; ++i) {
        for (const cts_variant_t *variant = registry->transports[i]->variants;
             (variant != NULL) && (variant->name != NULL); ++variant) {
            ++count;
        }
    }
    return (json_int_t)count;
}

/* The same command selects more cases from a suite that has grown since the run
 * began. The run then takes them on. */
static void adopt_new_cases(json_t *old, const json_t *head)
{
    static const char *const counts[] = {"plan registered", "plan cases"};

    for (size_t i = 0; i < CTS_COUNT(counts); ++i) {
        if (json_integer_value(cts_json_at(old, counts[i])) >=
            json_integer_value(cts_json_at(head, counts[i]))) {
            return;
        }
    }
    json_object_set(old, "plan", json_object_get(head, "plan"));
}

static json_t *make_head(const cts_session_t *session)
{
    const cts_options_t *options = session->inventory->options;
    json_t *head    = cts_results_head(session->manifest, options->seed);
    uint64_t digest = 0;

    for (size_t i = 0; i < session->plan->count; ++i) {
        const char *name = session->plan->entries[i].name;

        digest = cts_mix(digest, cts_hash(name, strlen(name)));
    }
    json_object_set_new(head, "strict", json_boolean(options->strict));
    json_object_set_new(
            head, "plan",
            json_pack("{sI sI so}", "cases", (json_int_t)session->plan->count,
                      "registered", count_cases_and_variants(), "digest",
                      json_sprintf("%016jx", (uintmax_t)digest)));
    if (options->shard.count > 0) {
        json_object_set_new(
                head, "shard",
                json_pack("{si si so}", "index", options->shard.index, "count",
                          options->shard.count, "digest",
                          json_sprintf(
                                  "%016jx",
                                  (uintmax_t)session->plan->digest_of_shards)));
    }
    if (options->seals) {
        json_object_set_new(head, "sealed", json_true());
    }
    if (options->baseline != NULL) {
        cts_json_set_text(head, "baseline", "%s", options->baseline);
    }
    return head;
}

static void open_journal(cts_session_t *session)
{
    const cts_options_t *options = session->inventory->options;
    json_t *head                 = make_head(session);

    if (options->resume) {
        session->journal = cts_journal_reopen(options->output);
        adopt_new_cases(cts_journal_head(session->journal), head);
        require_same_run(options->output, cts_journal_head(session->journal),
                         head);
        json_object_set_new(cts_journal_head(session->journal), "resumed",
                            json_true());
        cts_json_set_text(cts_journal_head(session->journal), "resumed_by",
                          "%s", cts_version);
    } else {
        session->journal = cts_journal_create(options->output, head);
    }
    json_decref(head);
}

void cts_session_open(cts_session_t *session)
{
    const cts_options_t *options = session->inventory->options;
    size_t count                 = session->plan->count;

    session->manifest        = cts_manifest(session->inventory);
    session->tally.strict    = options->strict;
    session->may_run_nothing = (options->shard.count > 0) ||
                               ((options->rerun != NULL) && (count == 0));
    session->interrupted = cts_alloc(count * sizeof(bool));
    session->statuses    = memset(cts_alloc(count), CTS_STATUS_LAST, count);
    if (session->baseline != NULL) {
        cts_baseline_pair_devices(session->baseline, session->manifest);
    }
    if (options->output != NULL) {
        open_journal(session);
    }
    session->terminal =
            (cts_terminal_t){.style   = choose_style(session->inventory),
                             .planned = count,
                             .verbose = options->verbose,
                             .library = &session->inventory->library};
    if (!session->is_silent) {
        cts_terminal_begin(&session->terminal, session->manifest,
                           options->seed);
    }
    if (options->resume) {
        replay(session);
    }
}

static void add_result(void *session, cts_result_t *result)
{
    cts_session_add(session, result);
}

bool cts_session_run(cts_session_t *session)
{
    cts_observer_t observer = {.is_done    = is_done,
                               .on_start   = on_start,
                               .on_verdict = on_verdict,
                               .arg        = session};

    if (!cts_run_plan(session->inventory, session->plan, &observer)) {
        session->stop = (cts_pool_interrupted() != 0) ?
                                "interrupted" :
                                "stopped at the first failure";
    } else if (session->baseline != NULL) {
        cts_baseline_find_missing(session->baseline, session->inventory,
                                  add_result, session);
    }
    if (cts_pool_loss(session->inventory->pool) != NULL) {
        cts_result_t *loss = cts_verdict_host_lost(session->inventory);

        cts_session_add(session, loss);
        cts_result_free(loss);
        session->stop = "a host was lost";
    } else if (session->stop == NULL) {
        cts_report_suspects(session->inventory, session->plan,
                            session->statuses, add_result, session);
    }
    return session->stop == NULL;
}

void cts_session_finish(cts_session_t *session)
{
    json_t *defects = cts_catalog_defects();

    session->terminal.causes  = cts_causes_finish(&session->causes);
    session->terminal.harmful = cts_catalog_harmful(
            defects, session->tally.defect_hits, session->manifest);
    json_decref(defects);
    if (session->baseline != NULL) {
        session->terminal.notes = cts_baseline_notes(session->baseline);
    }
    if (session->journal == NULL) {
        return;
    }
    if (session->terminal.notes != NULL) {
        json_object_set(cts_journal_head(session->journal), "notes",
                        session->terminal.notes);
    }
    json_object_set(cts_journal_head(session->journal), "causes",
                    session->terminal.causes);
    cts_journal_finish(session->journal, session->stop == NULL);
    session->journal = NULL;
}

void cts_session_close(cts_session_t *session)
{
    const char *folder = session->inventory->options->output;

    if (folder != NULL) {
        cts_render(folder, false);
    }
    if (!session->is_silent) {
        cts_terminal_end(&session->terminal, &session->tally, session->stop);
    }
    cts_tally_free(&session->tally);
    json_decref(session->terminal.causes);
    json_decref(session->terminal.harmful);
    json_decref(session->manifest);
    free(session->statuses);
    free(session->interrupted);
}

int cts_session_status(const cts_session_t *session)
{
    const cts_counts_t *total = &session->tally.total;

    if (cts_counts_failed(total, session->tally.strict) > 0) {
        return CTS_EXIT_RED;
    }
    if (!session->may_run_nothing) {
        cts_counts_require_run(total);
    }
    return CTS_EXIT_GREEN;
}
