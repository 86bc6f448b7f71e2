#include "model/defects.h"

#include "model/registry.h"

#include <fnmatch.h>

#include <stdlib.h>
#include <string.h>

#define CASE_NAME_MAX (2 * CTS_WORD_MAX)

bool cts_defect_is_in(const cts_defect_t *defect, const cts_library_t *library)
{
    return ((defect->since == NULL) ||
            (cts_version_compare(library->version, defect->since) >= 0)) &&
           ((defect->until == NULL) ||
            (cts_version_compare(library->version, defect->until) <= 0)) &&
           ((defect->build_ids == NULL) ||
            cts_has_word(defect->build_ids, library->build_id));
}

static bool matches_message(const char *glob, const cts_finding_t *finding)
{
    const char *context = finding->state.context;
    char text[sizeof(finding->state.context) + CTS_MESSAGE_MAX + 2];

    snprintf(text, sizeof(text), "%s%s%s", context,
             (context[0] != '\0') ? ": " : "", finding->message);
    return fnmatch(glob, text, 0) == 0;
}

bool cts_defect_describes(const cts_defect_t *defect,
                          const cts_finding_t *finding)
{
    return (defect->status == finding->status) &&
           cts_matches(defect->rule, finding->state.rule) &&
           cts_facts_match(defect->facts, finding->state.facts) &&
           ((defect->finding != NULL) ?
                    cts_matches(defect->finding, finding->id) :
                    matches_message(defect->legacy_message, finding));
}

/* Tries the name, and the name with each family in place of its transport. */
static bool matches_by_family(const char *globs, const char *name)
{
    const cts_registry_t *registry = cts_registry();
    const char *rest               = strchrnul(name, '/');
    char tl[CTS_WORD_MAX], other[CASE_NAME_MAX];

    snprintf(tl, sizeof(tl), "%.*s", (int)(rest - name), name);
    for (size_t i = 0;
         (strchr(globs, '@') != NULL) && (i < registry->transport_count); ++i) {
        const cts_transport_t *transport = registry->transports[i];

        if ((transport->families == NULL) ||
            !cts_matches(transport->names, tl)) {
            continue;
        }
        CTS_FOR_WORDS (family, transport->families) {
            snprintf(other, sizeof(other), "@%s%s", family, rest);
            if (cts_matches(globs, other)) {
                return true;
            }
        }
    }
    return cts_matches(globs, name);
}

bool cts_defect_covers(const cts_defect_t *defect, const char *name)
{
    const char *last = strrchr(name, '/');
    bool covers      = matches_by_family(defect->cases, name);

    if (!covers && (last != NULL) && (strcmp(last + 1, CTS_AS_UCP) == 0)) {
        char *plain = cts_format("%.*s", (int)(last - name), name);

        covers = matches_by_family(defect->cases, plain);
        free(plain);
    }
    return covers;
}

const cts_defect_t *cts_defect_match(const cts_library_t *library,
                                     const char *name,
                                     const cts_finding_t *finding)
{
    const cts_registry_t *registry = cts_registry();

    for (size_t i = 0; i < registry->defect_count; ++i) {
        const cts_defect_t *defect = registry->defects[i];

        if (cts_defect_describes(defect, finding) &&
            cts_defect_is_in(defect, library) &&
            cts_defect_covers(defect, name)) {
            return defect;
        }
    }
    return NULL;
}

bool cts_defect_concerns(const cts_defect_t *defect, const char *tl)
{
    CTS_FOR_WORDS (glob, defect->cases) {
        *strchrnul(glob, '/') = '\0';
        if (matches_by_family(glob, tl)) {
            return true;
        }
    }
    return false;
}

void cts_defects_brief(const cts_library_t *library, const char *name,
                       cts_task_t *task, bool early_timeouts)
{
    const cts_registry_t *registry = cts_registry();

    for (size_t i = 0; i < registry->defect_count; ++i) {
        const cts_defect_t *defect = registry->defects[i];

        if (!cts_defect_is_in(defect, library)) {
            continue;
        }
        if ((defect->breaks != 0) &&
            cts_defect_concerns(defect, task->resources[0].tl)) {
            task->broken_ops |= defect->breaks;
        }
        if (early_timeouts && (defect->status == CTS_TIMEOUT) &&
            cts_defect_covers(defect, name)) {
            task->known_hangs[i / 8] |= 1 << (i % 8);
        }
    }
}
