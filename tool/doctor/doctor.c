#include "doctor/doctor.h"

#include "results/catalog.h"
#include "runner/verdict.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#define TIMEOUT_SECONDS 30
#define USUAL_FILES     1024

#define SCREEN_LINES   32
#define DEFECTS_MIN    2
#define FAILURES_SHOWN 3
#define WARNINGS_SHOWN 3
#define SUSPECTS_SHOWN 5

/* On one host each kind runs alone, so that a failure hides no other. */
#define EACH_KIND \
    "*/exchange/tagged* */exchange/active_messages* */exchange/stream* " \
    "*/exchange/put_get* */exchange/atomics*"

void cts_doctor_record(cts_doctor_t *doctor, cts_result_t *result)
{
    if (cts_json_count(doctor->recorded, result->name) == 1) {
        cts_session_add(&doctor->session, result);
    }
}

/* Pairs within a machine and between machines are compared among themselves. */
static void exchange_between_hosts(cts_doctor_t *doctor,
                                   cts_readings_t *exchanges, json_t *suspects)
{
    const cts_inventory_t *inventory = doctor->inventory;
    size_t count;
    cts_host_pair_t *pairs = cts_doctor_pairs(inventory->cluster->count,
                                              inventory->options->seed, &count);

    for (int are_local = 1; are_local >= 0; --are_local) {
        cts_round_t round = {.filters  = "*/exchange/all*",
                             .suspects = suspects};

        for (size_t i = 0; i < count; ++i) {
            if (cts_host_pair_is_local(inventory, pairs[i]) == are_local) {
                *CTS_APPEND(round.pairs, round.pair_count) = pairs[i];
            }
        }
        if (round.pair_count > 0) {
            cts_round_run(doctor, &round, exchanges);
        }
        free(round.pairs);
    }
    free(pairs);
}

static void say_some(cts_doctor_t *doctor, const char *mark,
                     const json_t *sentences, size_t most)
{
    size_t count = json_array_size(sentences);

    for (size_t i = 0; i < CTS_MIN(count, most); ++i) {
        cts_doctor_say(doctor, "%s %s", mark,
                       json_string_value(json_array_get(sentences, i)));
    }
    if (count > most) {
        cts_doctor_say(doctor, "%s and %zu more", mark, count - most);
    }
}

static bool has_failed(const cts_reading_t *reading)
{
    return cts_status_is_red(reading->result->status, true);
}

static size_t say_outcomes(cts_doctor_t *doctor,
                           const cts_readings_t *exchanges)
{
    char *passed  = NULL;
    size_t failed = 0, run = 0;

    for (const cts_reading_t *r = exchanges->items;
         r < exchanges->items + exchanges->count; ++r) {
        char *kind = cts_format(
                "%s%s%s", r->kind, (r->memory->gpu != NULL) ? "/" : "",
                (r->memory->gpu != NULL) ? r->memory->name : "");

        failed += has_failed(r);
        run += r->result->status != CTS_SKIP;
        if (r->result->status == CTS_PASS) {
            cts_add_word(&passed, ", ", kind);
        }
        free(kind);
    }
    cts_doctor_say(doctor, "%s", "");
    if (doctor->inventory->cluster != NULL) {
        cts_doctor_say(doctor,
                       "Exchanges of each kind passed on %zu of %zu pairs of "
                       "processes",
                       run - failed, run);
    } else {
        cts_doctor_say(doctor, "Exchanges that passed: %s",
                       (passed != NULL) ? passed : "none");
    }
    free(passed);
    return failed;
}

/* Failures with the same finding on the same transports count as one. */
static char *key_of(const cts_reading_t *reading)
{
    char *transports = cts_choice_transports(reading->choice);
    char *key        = cts_format("%s %s %s", reading->result->finding,
                                  reading->memory->name,
                           (transports != NULL) ? transports : "");

    free(transports);
    return key;
}

static const char *what_failed(const cts_reading_t *reading)
{
    static const char *const kinds[][2] = {
            {"UCP-01", "starting UCP"},
            {"UCP-02", "connecting"},
            {"UCP-04", "tagged messages"},
            {"UCP-05", "active messages or streams"},
            {"UCP-06", "puts and gets"},
            {"UCP-07", "atomics"},
            {"UCP-10", "closing"}};

    for (size_t i = 0; i < CTS_COUNT(kinds); ++i) {
        if (strcmp(kinds[i][0], reading->result->rule) == 0) {
            return kinds[i][1];
        }
    }
    return "the exchange";
}

static void say_failures(cts_doctor_t *doctor, cts_readings_t *exchanges)
{
    json_t *seen = json_object();

    for (cts_reading_t *r = exchanges->items;
         r < exchanges->items + exchanges->count; ++r) {
        char *key = key_of(r), *place = cts_doctor_place(doctor, r->pair);

        if (has_failed(r) && (cts_json_count(seen, key) == 1) &&
            (json_object_size(seen) <= FAILURES_SHOWN)) {
            cts_doctor_say(doctor, "FAILED %s%s%s: %.*s", what_failed(r),
                           (r->memory->gpu != NULL) ? " in GPU memory" : "",
                           place, (int)strcspn(r->result->reason, "\n"),
                           r->result->reason);
            cts_say_layer(doctor, r);
        }
        cts_verdict_rerun_all(doctor->inventory->options, r->result);
        cts_doctor_record(doctor, r->result);
        free(place);
        free(key);
    }
    json_decref(seen);
}

static const char *conclude(cts_doctor_t *doctor, size_t failed)
{
    if (cts_pool_loss(doctor->inventory->pool) != NULL) {
        cts_result_t *loss = cts_verdict_host_lost(doctor->inventory);

        cts_doctor_say(doctor, "FAILED %s", loss->reason);
        cts_doctor_record(doctor, loss);
        cts_result_free(loss);
        doctor->session.stop = "a host was lost";
    } else if (doctor->has_stopped) {
        doctor->session.stop = "interrupted";
        return "Interrupted, so there is no verdict.";
    } else if (failed == 0) {
        return NULL;
    }
    return "Jobs are NOT safe here.";
}

/* Gives whether applications work. */
static bool examine(cts_doctor_t *doctor)
{
    cts_readings_t exchanges = {0};
    json_t *suspects         = json_array();
    const char *objection;
    size_t failed, used;

    if (doctor->inventory->cluster != NULL) {
        exchange_between_hosts(doctor, &exchanges, suspects);
    } else {
        cts_round_run(doctor, &(cts_round_t){.filters = EACH_KIND}, &exchanges);
    }
    cts_say_transports(doctor, &exchanges);
    cts_say_fallbacks(doctor, &exchanges);
    say_some(doctor, "NOTICE", doctor->warnings, WARNINGS_SHOWN);
    failed = say_outcomes(doctor, &exchanges);
    say_some(doctor, "FAILED", suspects, SUSPECTS_SHOWN);
    say_failures(doctor, &exchanges);

    used = json_array_size(doctor->screen) +
           json_array_size(
                   json_object_get(doctor->session.manifest, "notices"));
    cts_say_defects(doctor, &exchanges,
                    SCREEN_LINES -
                            CTS_MIN(used, (size_t)SCREEN_LINES - DEFECTS_MIN));
    objection = conclude(doctor, failed);
    cts_doctor_say(doctor, "%s", "");
    cts_doctor_say(doctor, "%s",
                   (objection != NULL) ? objection : "Applications work here.");
    cts_readings_free(&exchanges);
    json_decref(suspects);
    return objection == NULL;
}

/* The spawner raises the soft limit to the hard one, which a job does not. */
static void keep_low_file_limit(void)
{
    struct rlimit files;

    getrlimit(RLIMIT_NOFILE, &files);
    if (files.rlim_cur < USUAL_FILES) {
        files.rlim_max = files.rlim_cur;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

int cts_doctor_run(cts_options_t *options)
{
    static const char *any_device = "*";
    cts_plan_t no_plan            = {0};
    cts_doctor_t doctor           = {.defects  = cts_catalog_defects(),
                                     .recorded = json_object(),
                                     .warnings = json_array(),
                                     .screen   = json_array(),
                                     .told     = json_object()};
    cts_inventory_t *inventory;
    json_t *line;
    bool works;
    size_t i;

    options->as_application = true;
    options->devices        = (cts_list_t){&any_device, 1};
    if (options->timeout < 0) {
        options->timeout = TIMEOUT_SECONDS * options->time_scale;
    }
    keep_low_file_limit();
    doctor.inventory = inventory = cts_inventory_take(options);
    doctor.session               = (cts_session_t){
                          .inventory = inventory, .plan = &no_plan, .is_silent = true};
    cts_session_open(&doctor.session);
    cts_print_heading("", doctor.session.manifest, 0, options->seed);

    works = examine(&doctor);
    json_array_foreach (doctor.screen, i, line) {
        puts(json_string_value(line));
    }
    if (doctor.session.journal != NULL) {
        json_object_set(cts_journal_head(doctor.session.journal), "doctor",
                        doctor.screen);
    }
    cts_session_finish(&doctor.session);
    cts_session_close(&doctor.session);
    cts_inventory_free(inventory);
    json_decref(doctor.defects);
    json_decref(doctor.recorded);
    json_decref(doctor.warnings);
    json_decref(doctor.screen);
    json_decref(doctor.told);
    cts_pool_resend_signal();
    return works ? CTS_EXIT_GREEN : CTS_EXIT_RED;
}
