#include "cli.h"

#include "model/registry.h"

#include <stdlib.h>
#include <string.h>

static void print_releases(const cts_defect_t *defect)
{
    if (defect->build_ids != NULL) {
        printf("libuct with the build id %s", defect->build_ids);
    } else if (defect->until == NULL) {
        printf("%s and later",
               (defect->since != NULL) ? defect->since : "1.12");
    } else if (defect->since == NULL) {
        printf("up to %s", defect->until);
    } else if (strcmp(defect->since, defect->until) == 0) {
        fputs(defect->since, stdout);
    } else {
        printf("%s to %s", defect->since, defect->until);
    }
}

static void print_symptom(const cts_defect_t *defect)
{
    printf("- `%s`, %s, in ", cts_status_name(defect->status), defect->rule);
    print_releases(defect);
    printf("%s: `%s%s%s`\n ", defect->intermittent ? ", not in every run" : "",
           (defect->finding != NULL) ? defect->finding : defect->legacy_message,
           (defect->facts != NULL) ? " " : "",
           (defect->facts != NULL) ? defect->facts : "");
    CTS_FOR_WORDS (glob, defect->cases) {
        printf(" `%s`", glob);
    }
    putchar('\n');
}

/* Entries that share an id are one defect. */
static void print_defect(const cts_defect_t *const *entries, size_t count)
{
    const cts_defect_t *first = entries[0];

    printf("\n## %s\n\n%s\n\n", first->id, first->summary);
    printf("Scope: %s. Evidence: %s\n\n",
           (first->scope == CTS_SCOPE_COMMON) ? "common code" : "the transport",
           first->evidence);
    for (size_t i = 0; i < count; ++i) {
        if (strcmp(entries[i]->id, first->id) == 0) {
            print_symptom(entries[i]);
        }
    }
}

static bool is_first_of_its_id(const cts_defect_t *const *entries, size_t index)
{
    size_t first = 0;

    while (strcmp(entries[first]->id, entries[index]->id) != 0) {
        ++first;
    }
    return first == index;
}

static int defects(char **operands)
{
    const cts_registry_t *registry = cts_registry();
    const char *wanted             = operands[0];
    char *choices                  = NULL;

    if (wanted == NULL) {
        puts("# Known defects of UCX\n\n"
             "<!-- Generated from transports/ by `./dev docs`. -->\n\n"
             "Each item under a defect is one way in which it shows: the "
             "verdict, the rule,\n"
             "the releases, and globs for the finding, its facts and the "
             "cases. Only a "
             "finding that\n"
             "matches all of them counts as `known`. To reproduce one, give a "
             "case's glob to\n"
             "`uct-cts run --strict --filter`. \"And later\" means that no fix "
             "is known.");
    }
    for (size_t i = 0; i < registry->defect_count; ++i) {
        const char *id = registry->defects[i]->id;

        if (is_first_of_its_id(registry->defects, i) &&
            ((wanted == NULL) || (strcmp(wanted, id) == 0))) {
            print_defect(&registry->defects[i], registry->defect_count - i);
        }
        cts_add_word(&choices, ", ", id);
    }
    if ((wanted != NULL) && !cts_has_word(choices, wanted)) {
        cts_die("there is no known defect '%s'; the choices are: %s", wanted,
                choices);
    }
    free(choices);
    return CTS_EXIT_GREEN;
}

CTS_COMMAND(
        defects,
        .summary  = "Show the known defects of UCX, with releases and evidence",
        .operands = "[ID]", .max_operands = 1, .options = {cts_plugin_options},
        .run = defects);
