#include "model/defects.h"

#include "model/registry.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

bool cts_defect_is_in(const cts_defect_t *defect, const cts_library_t *library)
{
    return ((defect->since == NULL) ||
            (cts_version_compare(library->version, defect->since) >= 0)) &&
           ((defect->until == NULL) ||
            (cts_version_compare(library->version, defect->until) <= 0)) &&
           ((defect->build_ids == NULL) ||
            cts_has_word(defect->build_ids, library->build_id));
}

const cts_defect_t *cts_defect_match(const cts_library_t *library,
                                     const char *name,
                                     const cts_finding_t *finding)
{
    const cts_registry_t *registry = cts_registry();
    const char *context            = finding->state.context;
    const cts_defect_t *match      = NULL;
    char *text = cts_format("%s%s%s", context, (context[0] != '\0') ? ": " : "",
                            finding->message);

    for (size_t i = 0; (i < registry->defect_count) && (match == NULL); ++i) {
        const cts_defect_t *defect = registry->defects[i];

        if ((defect->status == finding->status) &&
            cts_defect_is_in(defect, library) &&
            cts_matches(defect->cases, name) &&
            cts_matches(defect->rule, finding->state.rule) &&
            (fnmatch(defect->message, text, 0) == 0)) {
            match = defect;
        }
    }
    free(text);
    return match;
}

static bool names_transport(const cts_defect_t *defect, const char *tl)
{
    CTS_FOR_WORDS (glob, defect->cases) {
        *strchrnul(glob, '/') = '\0';
        if (fnmatch(glob, tl, 0) == 0) {
            return true;
        }
    }
    return false;
}

void cts_defects_brief(const cts_library_t *library, const char *name,
                       cts_task_t *task)
{
    const cts_registry_t *registry = cts_registry();

    for (size_t i = 0; i < registry->defect_count; ++i) {
        const cts_defect_t *defect = registry->defects[i];
        size_t used                = strlen(task->hurry);

        if (!cts_defect_is_in(defect, library)) {
            continue;
        }
        if ((defect->breaks != 0) &&
            names_transport(defect, task->resources[0].tl)) {
            task->broken_ops |= defect->breaks;
        }
        if ((defect->status == CTS_TIMEOUT) &&
            cts_matches(defect->cases, name) &&
            (used + strlen(defect->message) + 1 < sizeof(task->hurry))) {
            sprintf(task->hurry + used, "%s\n", defect->message);
        }
    }
}
