#include "results/catalog.h"

#include "model/registry.h"

#include <stdlib.h>
#include <string.h>

static const char *const kinds[] = {"bug", "documentation", "platform"};
static const char *const harms[] = {"unknown", "wrong-data", "lost-data",
                                    "crash",   "hang",       "leak",
                                    "cosmetic"};

static json_t *optional_text(const char *text)
{
    return (text != NULL) ? cts_json_text(text) : NULL;
}

json_t *cts_catalog_rules(void)
{
    const cts_registry_t *registry = cts_registry();
    json_t *rules                  = json_object();

    for (size_t i = 0; i < registry->rule_count; ++i) {
        const cts_rule_t *rule = registry->rules[i];
        bool is_must           = rule->level == CTS_MUST;
        const char *claim = (rule->claim == CTS_CORE) ? "core" : "resilience";

        json_object_set_new(rules, rule->id,
                            json_pack("{ss ss* so* so* so* so*}", "level",
                                      is_must ? "must" : "should", "claim",
                                      is_must ? claim : NULL, "text",
                                      optional_text(rule->text), "applies",
                                      optional_text(rule->applies), "basis",
                                      optional_text(rule->basis), "no_case",
                                      optional_text(rule->no_case)));
    }
    return rules;
}

static json_t *remedy_of(const cts_defect_t *defect)
{
    const char *own = (defect->remedy != NULL) ? defect->remedy : "";

    if (defect->until != NULL) {
        return json_sprintf("%s%sUCX has mended it after %s.", own,
                            (own[0] != '\0') ? " " : "", defect->until);
    }
    return optional_text(defect->remedy);
}

static json_t *describe_defect(const cts_defect_t *defect)
{
    return json_pack(
            "{ss so so ss ss so* so* ss so* so* so*}", "scope",
            (defect->scope == CTS_SCOPE_COMMON) ? "common" : "transport",
            "summary", cts_json_text(defect->summary), "evidence",
            cts_json_text(defect->evidence), "kind", kinds[defect->kind],
            "harm", harms[defect->harm], "when", optional_text(defect->when),
            "setting", optional_text(defect->setting), "reaches_ucp",
            (defect->spares_ucp != NULL) ? "no" : "unknown", "spares_ucp",
            optional_text(defect->spares_ucp), "remedy", remedy_of(defect),
            "seen_on", optional_text(defect->seen_on));
}

json_t *cts_catalog_defects(void)
{
    const cts_registry_t *registry = cts_registry();
    json_t *defects                = json_object();

    for (size_t i = 0; i < registry->defect_count; ++i) {
        const cts_defect_t *entry = registry->defects[i];

        if (json_object_get(defects, entry->id) == NULL) {
            json_object_set_new(defects, entry->id, describe_defect(entry));
        }
        if (strstr(entry->cases, "/ucp/") != NULL) {
            cts_json_set_text(json_object_get(defects, entry->id),
                              "reaches_ucp", "yes");
        }
    }
    return defects;
}

/* Whether a variable, --config or a ucx.conf names one of the keys. */
static bool sets_any(const json_t *manifest, const char *keys)
{
    const json_t *ucx = json_object_get(manifest, "ucx");
    json_t *both      = json_pack("[O? O?]", json_object_get(ucx, "settings"),
                                  json_object_get(ucx, "config_files"));
    char *text        = json_dumps(both, 0);
    bool found        = false;

    CTS_FOR_WORDS (key, keys) {
        found |= strstr(text, key) != NULL;
    }
    free(text);
    json_decref(both);
    return found;
}

bool cts_catalog_can_harm(const json_t *defect, const json_t *manifest)
{
    const char *keys = cts_json_get_text(defect, "setting");

    return (strcmp(cts_json_get_text(defect, "kind"), "documentation") != 0) &&
           (strcmp(cts_json_get_text(defect, "reaches_ucp"), "no") != 0) &&
           ((keys[0] == '\0') || sets_any(manifest, keys));
}

json_t *cts_catalog_harmful(const json_t *defects, json_t *hits,
                            const json_t *manifest)
{
    json_t *ids = json_array(), *count;
    const char *id;

    /* Those that plain use meets come before those that need an event. */
    for (int needs_event = 0; needs_event <= 1; ++needs_event) {
        for (cts_harm_t harm = CTS_WRONG_DATA; harm <= CTS_CRASHES; ++harm) {
            json_object_foreach (hits, id, count) {
                const json_t *defect = json_object_get(defects, id);

                if ((strcmp(cts_json_get_text(defect, "harm"), harms[harm]) ==
                     0) &&
                    ((json_object_get(defect, "when") != NULL) ==
                     needs_event) &&
                    cts_catalog_can_harm(defect, manifest)) {
                    json_array_append_new(ids, json_string(id));
                }
            }
        }
    }
    return ids;
}
