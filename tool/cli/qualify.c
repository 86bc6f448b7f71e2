#include "cli.h"

#include "qualify/draft.h"
#include "qualify/judge.h"
#include "qualify/soak.h"
#include "qualify/waivers.h"
#include "results/folder.h"

#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#define SOAK_SECONDS_MAX (30 * 24 * 3600)

static cts_soak_t soak = {.seconds = 60, .seed = UINT64_MAX};
static const char *list_name;
static const char *waivers_path;
static bool claims_resilience;
static double min_bandwidth = -1, max_latency = -1;

/* The one transport and device that the options select. */
static const cts_dut_t *find_dut(const cts_inventory_t *inventory)
{
    const cts_dut_t *found = NULL;
    char *names            = NULL;
    size_t count           = 0;

    for (size_t i = 0; i < inventory->dut_count; ++i) {
        const cts_dut_t *dut = &inventory->duts[i];

        if ((dut->variant == NULL) &&
            (dut->resource.resource_type == CTS_RESOURCE_IFACE)) {
            char *name =
                    cts_format("%s/%s", dut->resource.tl, dut->resource.device);

            cts_add_word(&names, ", ", name);
            free(name);
            found = dut;
            ++count;
        }
    }
    if (count != 1) {
        cts_die("a qualification is of one transport on one device, and --tl "
                "and --device select: %s",
                (names != NULL) ? names : "none");
    }
    free(names);
    return found;
}

static uint64_t fresh_seed(void)
{
    uint32_t seed;

    if (getrandom(&seed, sizeof(seed), 0) != sizeof(seed)) {
        cts_die("cannot draw a seed: %m; give one with --soak-seed");
    }
    return seed;
}

static void run_all(cts_session_t *session, const cts_case_list_t *list)
{
    cts_session_open(session);
    cts_folder_remove(cts_options.output, CTS_PERF_FILE);
    if (cts_session_run(session) && (soak.dut->problem == NULL)) {
        soak.session = session;
        cts_soak_run(&soak, list);
    }
    if (cts_pool_interrupted() != 0) {
        session->stop = "interrupted";
    }
    /* As text, which unlike a real number is under the digest of the results.
     */
    cts_json_set_text(cts_journal_head(session->journal), "soak",
                      CTS_SOAK_FORMAT, soak.seconds, (json_int_t)soak.seed);
    cts_session_finish(session);
}

/* NULL, which leaves the member out, if the option was not given. */
static json_t *threshold(double value)
{
    return (value >= 0) ? json_real(value) : NULL;
}

static json_t *conclude(const cts_case_list_t *list, const json_t *waivers)
{
    json_t *qualification =
            cts_judge(cts_options.output, list, waivers, claims_resilience);
    json_t *perf = cts_results_read_other(cts_options.output, CTS_PERF_FILE);
    json_t *thresholds =
            json_pack("{so* so*}", CTS_MIN_BANDWIDTH, threshold(min_bandwidth),
                      CTS_MAX_LATENCY, threshold(max_latency));

    json_object_set_new(qualification, "soak",
                        json_pack("{sf sI}", "seconds", soak.seconds, "seed",
                                  (json_int_t)soak.seed));
    json_object_set_new(qualification, "thresholds", thresholds);
    cts_judge_performance(qualification, perf, thresholds);
    json_decref(perf);
    cts_folder_write_json(cts_options.output, CTS_QUALIFICATION_FILE,
                          qualification);
    return qualification;
}

static int qualify(char **operands)
{
    json_t *waivers, *qualification = NULL;
    cts_session_t session = {0};
    cts_inventory_t *inventory;
    cts_case_list_t list;
    cts_plan_t plan;
    bool failed;

    if ((cts_options.transports.count == 0) || (cts_options.output == NULL)) {
        cts_die("`qualify` needs --tl and --output");
    }
    list = cts_case_list_load(list_name);
    if (list.official && (cts_options.plugins.count > 0)) {
        cts_die("an official case list is judged without plugins; give a list "
                "of your own with --list FILE");
    }
    waivers   = (waivers_path != NULL) ? cts_waivers_load(waivers_path) :
                                         json_array();
    soak.seed = (soak.seed != UINT64_MAX) ? soak.seed : fresh_seed();

    cts_options.full_waits = cts_options.seals = true;
    session.inventory = inventory = cts_inventory_take(&cts_options);
    soak.dut                      = find_dut(inventory);
    plan                          = cts_plan_make(inventory);
    cts_plan_restrict(&plan, &list);
    session.plan = &plan;
    run_all(&session, &list);
    if (session.stop == NULL) {
        qualification = conclude(&list, waivers);
    }
    cts_session_close(&session);
    cts_plan_free(&plan);
    cts_inventory_free(inventory);
    cts_pool_resend_signal();

    putchar('\n');
    cts_print_qualification(qualification);
    failed = (strcmp(cts_json_get_text(qualification, "verdict"),
                     CTS_NOT_CONFORMANT) == 0) ||
             (strcmp(cts_json_get_text(qualification, "performance"),
                     CTS_THRESHOLDS_MISSED) == 0);
    json_decref(qualification);
    json_decref(waivers);
    cts_case_list_free(&list);
    return failed ? CTS_EXIT_RED : CTS_EXIT_GREEN;
}

static void set_duration(const cts_option_t *option, const char *value)
{
    cts_set_real(option, value);
    if (soak.seconds > SOAK_SECONDS_MAX) {
        cts_die("--duration takes at most %d seconds", SOAK_SECONDS_MAX);
    }
}

static void set_claim(const cts_option_t *option, const char *value)
{
    claims_resilience = strcmp(value, "resilience") == 0;
    if (!claims_resilience && (strcmp(value, "core") != 0)) {
        cts_die("--claim takes core or resilience, not '%s'", value);
    }
}

static void set_soak_seed(const cts_option_t *option, const char *value)
{
    soak.seed = cts_parse_number(option, value, 0, UINT32_MAX);
}

/* Sets one option of the group in `target`. `qualify` cannot take the whole
 * group, whose other options could leave cases out. */
static void set_shared(const cts_option_t *option, const char *value)
{
    const cts_option_t *shared = option->target;

    while (strcmp(shared->name, option->name) != 0) {
        ++shared;
    }
    shared->set(shared, value);
}

static const cts_option_t qualify_options[] = {
        {"tl", "NAME", "the transport, with its connection manager",
         cts_add_items, &cts_options.transports, 'x'},
        {"device", "NAME", "its device, if it has several or leaves this host",
         cts_add_items, &cts_options.devices, 'd'},
        {"peer-device", "NAME", "the device of the other rank", cts_set_text,
         &cts_options.peer_device},
        {"config", "KEY=VALUE", "a UCX setting; repeatable", set_shared,
         (void *)cts_resource_options},
        {"output", "DIR", "write the qualification there", cts_set_text,
         &cts_options.output, 'o'},
        {"waivers", "FILE", "`what,reason` lines: defects, rules or cases",
         cts_set_text, &waivers_path},
        {"list", "N|FILE",
         "an official case list (default: the latest), or yours", cts_set_text,
         &list_name},
        {"claim", "core|resilience", "what the verdict is on (default: core)",
         set_claim, NULL},
        {"tier", "quick|full", "which the verdict names (default: quick)",
         set_shared, (void *)cts_case_options},
        {"duration", "SECONDS", "of the soak (default: 60)", set_duration,
         &soak.seconds},
        {"soak-seed", "N", "to repeat a soak (default: a fresh one)",
         set_soak_seed, NULL},
        {"min-bandwidth", "GB/S", "that am_bw, put_bw and get must each reach",
         cts_set_real, &min_bandwidth},
        {"max-latency", "MICROSECONDS", "the same for am_lat and put_lat",
         cts_set_real, &max_latency},
        {"resume", NULL, "go on with the run that --output holds", cts_set_flag,
         &cts_options.resume},
        {0}};

CTS_COMMAND(qualify, .summary = "Judge one device by the fixed case list",
            .options = {qualify_options, cts_launcher_options,
                        cts_plugin_options, cts_job_options, cts_rank_options},
            .run     = qualify);

static int draft_list(char **operands)
{
    cts_draft_print();
    return CTS_EXIT_GREEN;
}

CTS_COMMAND(draft_list, .run = draft_list);
