/* The known defects that a job can meet on the transports that UCP has picked.
 */
#include "doctor/doctor.h"

#include "model/defects.h"
#include "results/catalog.h"
#include "runner/site.h"

#include <stdlib.h>
#include <string.h>

char *cts_defect_workaround(const json_t *defect)
{
    char setting[CTS_SETTING_MAX];

    return (sscanf(cts_json_get_text(defect, "remedy"), "Set UCX_%255[^,. ]",
                   setting) == 1) ?
                   cts_format("%s", setting) :
                   NULL;
}

static const cts_library_t *library_of(const cts_inventory_t *inventory,
                                       unsigned host)
{
    return (inventory->cluster != NULL) ?
                   &inventory->cluster->hosts[host].library :
                   &inventory->library;
}

static bool is_avoided(const cts_doctor_t *doctor, const char *id)
{
    json_t *settings =
            cts_site_settings(json_object_get(doctor->session.manifest, "ucx"));
    char *setting = cts_defect_workaround(json_object_get(doctor->defects, id));
    char *name    = cts_format("UCX_%s", (setting != NULL) ? setting : ""),
         *value   = name;
    bool is_set;

    strsep(&value, "=");
    is_set = (value != NULL) &&
             (strcasecmp(cts_json_get_text(settings, name), value) == 0);
    free(name);
    free(setting);
    json_decref(settings);
    return is_set;
}

/* For each defect's id, the index of the first exchange that could meet it. */
static json_t *find_candidates(const cts_doctor_t *doctor,
                               const cts_readings_t *exchanges)
{
    const cts_registry_t *registry = cts_registry();
    json_t *found = json_object(), *seen = json_object();

    for (size_t e = 0; e < exchanges->count; ++e) {
        const cts_reading_t *reading = &exchanges->items[e];
        const cts_library_t *library =
                library_of(doctor->inventory, reading->pair.from);
        char *transports = cts_choice_transports(reading->choice);

        CTS_FOR_WORDS (tl, transports) {
            char *key   = cts_format("%s %s %s", tl, library->version,
                                     library->build_id);
            bool is_new = cts_json_count(seen, key) == 1;

            for (size_t d = 0; is_new && (d < registry->defect_count); ++d) {
                const cts_defect_t *defect = registry->defects[d];

                if (cts_defect_is_in(defect, library) &&
                    cts_defect_concerns(defect, tl) &&
                    (json_object_get(found, defect->id) == NULL) &&
                    (json_object_get(doctor->told, defect->id) == NULL) &&
                    !is_avoided(doctor, defect->id)) {
                    json_object_set_new(found, defect->id,
                                        json_integer((json_int_t)e));
                }
            }
            free(key);
        }
        free(transports);
    }
    json_decref(seen);
    return found;
}

/* `tried` keeps the outcome of each setting, since defects share them. */
static const char *try_workaround(cts_doctor_t *doctor, const json_t *defect,
                                  const cts_reading_t *exchange, json_t *tried)
{
    char *setting = cts_defect_workaround(defect);
    const char *outcome;

    if ((setting == NULL) ||
        cts_status_is_red(exchange->result->status, true)) {
        free(setting);
        return "";
    }
    if (json_object_get(tried, setting) == NULL) {
        cts_json_set_text(tried, setting, " Tried: the exchanges %s.",
                          (cts_round_try(doctor, exchange->pair, setting) ==
                           CTS_ALL_PASS) ?
                                  "still pass" :
                                  "then FAIL, so do not");
    }
    outcome = cts_json_get_text(tried, setting);
    free(setting);
    return outcome;
}

void cts_say_defects(cts_doctor_t *doctor, const cts_readings_t *exchanges,
                     size_t room)
{
    json_t *candidates = find_candidates(doctor, exchanges),
           *tried      = json_object();
    json_t *ids        = cts_catalog_harmful(doctor->defects, candidates,
                                             doctor->session.manifest);
    size_t count = json_array_size(ids), shown = CTS_MIN(count, room);

    if (count > 0) {
        cts_doctor_say(doctor, "%s", "");
        cts_doctor_say(doctor, "Known defects that can spoil data or crash a "
                               "job with these settings");
    }
    for (size_t i = 0; i < shown; ++i) {
        const char *id       = json_string_value(json_array_get(ids, i));
        const json_t *defect = json_object_get(doctor->defects, id);
        const char *when     = cts_json_get_text(defect, "when");
        const char *remedy   = cts_json_get_text(defect, "remedy");
        size_t exchange = json_integer_value(json_object_get(candidates, id));

        cts_doctor_say(doctor, "  %s (%s): %s%s%s%s%s%s", id,
                       cts_json_get_text(defect, "harm"),
                       (when[0] != '\0') ? "only if " : "",
                       (when[0] != '\0') ? when :
                                           cts_json_get_text(defect, "summary"),
                       (when[0] != '\0') ? "." : "",
                       (remedy[0] != '\0') ? " " : "", remedy,
                       try_workaround(doctor, defect,
                                      &exchanges->items[exchange], tried));
    }
    if (count > shown) {
        cts_doctor_say(doctor,
                       "  and %zu more; see `uct-cts defects --installed`",
                       count - shown);
    }
    json_decref(ids);
    json_decref(tried);
    json_decref(candidates);
}
