/*
 * Finds the layer at fault for a failed exchange by running the matching UCT
 * cases, and a remedy by trying settings until the exchange passes.
 */
#include "doctor/doctor.h"

#include "results/catalog.h"
#include "runner/limits.h"
#include "runner/site.h"

#include <stdlib.h>
#include <string.h>

/* Of the user's settings, this many are tried alone. */
#define RESETS_MAX 8

#define MESSAGE_CASES "*/iface/attributes* */am/sizes/* "
#define RMA_CASES     "*/rma/put_bounds/* */rma/get_bounds/* */flush/endpoint* "

/* By the rule that the exchange broke. The last case of each is UCP confined to
 * the one transport. */
static const char *const matching_cases[][2] = {
        {"UCP-04", MESSAGE_CASES RMA_CASES "*/ucp/tagged/default*"},
        {"UCP-05", MESSAGE_CASES RMA_CASES "*/ucp/active_messages/default*"},
        {"UCP-06", MESSAGE_CASES RMA_CASES "*/ucp/put_get/*"},
        {"UCP-07", "*/am/sizes/bcopy* */atomic/values/* */ucp/atomics/*"},
        {"*", MESSAGE_CASES RMA_CASES "*/ucp/worker*"}};

typedef struct search {
    cts_doctor_t *doctor;
    cts_reading_t *failure;
    char *lanes;                 /* Globs for the resources that it used */
    char *culprits;              /* The transports that fail in UCT cases */
    char *under_ucp;             /* Those that fail with UCP on top */
    const cts_result_t *broken;  /* A case that the host has made fail */
    const cts_result_t *example; /* The first failure of a culprit */
    cts_readings_t cases;
    bool mends_all; /* The remedy leaves no other failure */
} search_t;

/* Without an endpoint, any transport may be the cause. Hosts may name their
 * devices differently. */
static char *list_lanes(const cts_reading_t *failure)
{
    char *transports = cts_choice_transports(failure->choice), *globs = NULL;
    const char *lane;
    json_t *use;

    json_object_foreach (json_object_get(failure->choice, "lanes"), lane, use) {
        cts_add_word(&globs, " ", lane);
    }
    if ((failure->pair.from != 0) || (failure->memory->gpu != NULL)) {
        CTS_FOR_WORDS (tl, transports) {
            char *glob = cts_format("%s/*", tl);

            cts_add_word(&globs, " ", glob);
            free(glob);
        }
    }
    if (failure->memory->gpu != NULL) {
        cts_add_word(&globs, " ", "*_copy/*");
    }
    free(transports);
    return (globs != NULL) ? globs : cts_format("*");
}

/* A known defect counts only if it can be what the application met. */
static bool is_evidence(const cts_doctor_t *doctor, const cts_result_t *result)
{
    bool counts = cts_status_is_red(result->status, false);

    for (size_t i = 0;
         (result->status == CTS_KNOWN) && (i < result->defects.count); ++i) {
        const json_t *defect =
                json_object_get(doctor->defects, result->defects.items[i]);

        counts |= cts_catalog_can_harm(defect, doctor->session.manifest) &&
                  cts_matches("wrong-data lost-data crash hang",
                              cts_json_get_text(defect, "harm"));
    }
    return counts;
}

static void weigh(search_t *search, const cts_result_t *result)
{
    cts_result_t *failure = search->failure->result;

    if ((result->status == CTS_BROKEN) ||
        (strcmp(result->finding, "no-traffic") == 0)) {
        search->broken = (search->broken != NULL) ? search->broken : result;
    } else if (strcmp(result->area, "ucp") == 0) {
        cts_add_word(&search->under_ucp, ", ", result->transport);
    } else {
        cts_add_word(&search->culprits, ", ", result->transport);
        search->example = (search->example != NULL) ? search->example : result;
    }
    for (size_t i = 0;
         (result->status == CTS_KNOWN) && (i < result->defects.count); ++i) {
        cts_result_add(failure, &failure->defects, result->defects.items[i]);
    }
}

static void run_matching_cases(search_t *search)
{
    cts_round_t round = {.transports = search->lanes,
                         .pairs      = &search->failure->pair,
                         .pair_count = 1};

    for (size_t i = 0; round.filters == NULL; ++i) {
        if (cts_matches(matching_cases[i][0], search->failure->result->rule)) {
            round.filters = matching_cases[i][1];
        }
    }
    cts_round_run(search->doctor, &round, &search->cases);
    for (size_t i = 0; i < search->cases.count; ++i) {
        cts_result_t *result = search->cases.items[i].result;

        cts_doctor_record(search->doctor, result);
        if (is_evidence(search->doctor, result)) {
            weigh(search, result);
        }
    }
}

static bool mends(search_t *search, const char *settings)
{
    cts_reach_t reach =
            cts_round_try(search->doctor, search->failure->pair, settings);
    bool is_better = reach > cts_reach_of(search->failure->result);

    search->mends_all = is_better ? (reach == CTS_ALL_PASS) : search->mends_all;
    return is_better;
}

/* Each of these gives a sentence for free() if it finds a remedy. */
static char *try_workarounds(search_t *search)
{
    const cts_list_t *ids = &search->failure->result->defects;
    char *remedy          = NULL;

    for (size_t i = 0; (i < ids->count) && (remedy == NULL); ++i) {
        char *setting = cts_defect_workaround(
                json_object_get(search->doctor->defects, ids->items[i]));

        if ((setting != NULL) && mends(search, setting)) {
            remedy = cts_format("set UCX_%s", setting);
        }
        free(setting);
    }
    return remedy;
}

static json_t *settings_of(const cts_doctor_t *doctor, cts_host_pair_t pair)
{
    const json_t *manifest = doctor->session.manifest;
    const json_t *hosts    = json_object_get(manifest, "hosts");
    json_t *settings       = json_object();

    for (int end = 0; end <= 1; ++end) {
        const json_t *host = json_array_get(hosts, end ? pair.to : pair.from);
        json_t *own        = cts_site_settings(
                       json_object_get((host != NULL) ? host : manifest, "ucx"));

        json_object_update(settings, own);
        json_decref(own);
    }
    return settings;
}

static char *try_defaults(search_t *search)
{
    json_t *settings = settings_of(search->doctor, search->failure->pair),
           *value;
    char *all = NULL, *remedy = NULL;
    unsigned tries = 0;
    const char *name;

    json_object_foreach (settings, name, value) {
        cts_add_word(&all, " ", name);
        if ((remedy == NULL) && (++tries <= RESETS_MAX) &&
            mends(search, name)) {
            remedy = cts_format("remove %s=%s", name, json_string_value(value));
        }
    }
    if ((remedy == NULL) && (tries > 1) && mends(search, all)) {
        remedy = cts_format("remove these settings: %s", all);
    }
    free(all);
    json_decref(settings);
    return remedy;
}

/* Leaves out one suspect at a time, and then all of them. */
static char *try_other_transports(search_t *search, const char *suspects)
{
    char *all = NULL, *setting = NULL, *remedy = NULL;

    CTS_FOR_WORDS (tl, suspects) {
        cts_add_word(&all, ",", tl);
        free(setting);
        setting = cts_format("TLS=^%s", all);
        if (mends(search, setting)) {
            remedy = cts_format("set UCX_%s", setting);
            break;
        }
    }
    free(setting);
    free(all);
    return remedy;
}

/* One transport that cannot open keeps UCP from starting at all. */
static char *try_without_each(search_t *search)
{
    const cts_inventory_t *inventory = search->doctor->inventory;
    char *transports = NULL, *remedy = NULL;

    for (size_t i = 0; i < inventory->dut_count; ++i) {
        if (inventory->duts[i].resource.resource_type == CTS_RESOURCE_IFACE) {
            cts_add_word(&transports, " ", inventory->duts[i].resource.tl);
        }
    }
    CTS_FOR_WORDS (tl, transports) {
        remedy = (remedy != NULL) ? remedy : try_other_transports(search, tl);
    }
    free(transports);
    return remedy;
}

static void say_which_layer(const search_t *search, bool is_setting)
{
    cts_doctor_t *doctor = search->doctor;

    if (search->culprits != NULL) {
        cts_doctor_say(doctor,
                       "  layer: the transport%s %s, as %s shows without UCP",
                       (strchr(search->culprits, ',') != NULL) ? "s" : "",
                       search->culprits, search->example->name);
    } else if (is_setting) {
        cts_doctor_say(doctor, "  layer: the host, by a setting");
    } else if (search->broken != NULL) {
        cts_doctor_say(doctor, "  layer: the host: %.*s",
                       (int)strcspn(search->broken->reason, "\n"),
                       search->broken->reason);
    } else {
        cts_doctor_say(doctor,
                       "  layer: UCP%s%s, for the matching UCT cases pass",
                       (search->under_ucp != NULL) ? " over " : "",
                       (search->under_ucp != NULL) ? search->under_ucp : "");
    }
}

static void say_known(const search_t *search)
{
    const cts_list_t *ids = &search->failure->result->defects;

    for (size_t i = 0; i < ids->count; ++i) {
        const json_t *defect =
                json_object_get(search->doctor->defects, ids->items[i]);

        if (cts_json_count(search->doctor->told, ids->items[i]) == 1) {
            cts_doctor_say(search->doctor, "  known defect %s: %s",
                           ids->items[i], cts_json_get_text(defect, "summary"));
        }
    }
}

static void say_remedy(const search_t *search, const char *remedy)
{
    cts_doctor_t *doctor = search->doctor;

    if (remedy != NULL) {
        cts_doctor_say(
                doctor, "  remedy: %s. Tried: %s.", remedy,
                search->mends_all ?
                        "each exchange then passes" :
                        "a later exchange then fails, so run this again");
    } else if (search->example != NULL) {
        cts_doctor_say(doctor, "  no setting avoids it; for the details: %s",
                       search->example->again);
    } else if (search->broken == NULL) {
        cts_doctor_say(doctor,
                       "  no setting avoids it; try another release of UCX, "
                       "and report this with the files of --output");
    } else if (strcmp(search->broken->finding, "no-traffic") == 0) {
        cts_doctor_say(doctor,
                       "  remedy: check the firewall, the routes and the MTU; "
                       "or name another device in UCX_NET_DEVICES");
    }
}

static char *find_remedy(search_t *search, bool *is_setting)
{
    char *remedy = try_workarounds(search), *suspects = NULL;

    if (remedy == NULL) {
        remedy      = try_defaults(search);
        *is_setting = remedy != NULL;
    }
    if ((remedy == NULL) && (search->failure->choice == NULL)) {
        remedy = try_without_each(search);
    } else if (remedy == NULL) {
        /* Those that are known to fail first, and then the other lanes. */
        char *lanes         = cts_choice_transports(search->failure->choice);
        const char *lists[] = {
                search->culprits, search->under_ucp,
                (search->broken != NULL) ? search->broken->transport : NULL,
                lanes};

        for (size_t i = 0; i < CTS_COUNT(lists); ++i) {
            CTS_FOR_WORDS (tl, lists[i]) {
                cts_add_word(&suspects, " ", tl);
            }
        }
        remedy = try_other_transports(search, suspects);
        free(suspects);
        free(lanes);
    }
    return remedy;
}

void cts_say_layer(cts_doctor_t *doctor, cts_reading_t *failure)
{
    search_t search = {.doctor = doctor, .failure = failure};
    bool is_setting = false;
    char *remedy;

    if (failure->result->status == CTS_BROKEN) {
        search.broken = failure->result;
    } else {
        search.lanes = list_lanes(failure);
        run_matching_cases(&search);
    }
    remedy = find_remedy(&search, &is_setting);

    /* Any setting would seem to mend a failure that comes and goes. */
    if ((remedy != NULL) && (search.culprits == NULL) && mends(&search, "")) {
        cts_doctor_say(doctor,
                       "  it passed when run again, so it comes and goes; "
                       "look for it with `uct-cts run`");
    } else if (!doctor->has_stopped) {
        if (search.broken == failure->result) {
            cts_doctor_say(doctor, "  layer: the host");
        } else {
            say_which_layer(&search, is_setting);
        }
        say_known(&search);
        say_remedy(&search, remedy);
    }
    free(remedy);
    free(search.lanes);
    free(search.culprits);
    free(search.under_ucp);
    cts_readings_free(&search.cases);
}
