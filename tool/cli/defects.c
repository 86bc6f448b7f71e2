#include "cli.h"

#include "model/defects.h"
#include "model/registry.h"
#include "results/catalog.h"
#include "results/former.h"
#include "runner/inventory.h"

#include <stdlib.h>
#include <string.h>

static bool only_installed;
static const char *transport;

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

static void print_field(const char *label, const json_t *defect,
                        const char *key)
{
    if (json_object_get(defect, key) != NULL) {
        printf("- %s: %s\n", label, cts_json_get_text(defect, key));
    }
}

static void print_description(const char *id, const json_t *defect)
{
    const char *reason = cts_json_get_text(defect, "spares_ucp");

    printf("\n## %s\n\n%s\n\n", id, cts_json_get_text(defect, "summary"));
    printf("- Kind: %s, in %s code. Harm: %s. Reaches UCP: %s%s%s.\n",
           cts_json_get_text(defect, "kind"),
           cts_json_get_text(defect, "scope"),
           cts_json_get_text(defect, "harm"),
           cts_json_get_text(defect, "reaches_ucp"),
           (reason[0] != '\0') ? ", since " : "", reason);
    print_field("Only if", defect, "when");
    print_field("Only with a setting of", defect, "setting");
    print_field("Remedy", defect, "remedy");
}

static bool is_selected(const cts_defect_t *entry, const cts_library_t *library)
{
    return ((library == NULL) || cts_defect_is_in(entry, library)) &&
           ((transport == NULL) || cts_defect_concerns(entry, transport));
}

/* Entries that share an id are one defect. Gives whether any is selected. */
static bool print_defect(const char *id, const json_t *defect,
                         const cts_library_t *library, bool in_full)
{
    const cts_registry_t *registry = cts_registry();
    bool is_first                  = true;

    for (size_t i = 0; i < registry->defect_count; ++i) {
        const cts_defect_t *entry = registry->defects[i];

        if ((strcmp(entry->id, id) != 0) || !is_selected(entry, library)) {
            continue;
        }
        if (is_first) {
            print_description(id, defect);
        }
        if (is_first && in_full) {
            print_field("Evidence", defect, "evidence");
            printf("- Seen on: %s\n\n", (entry->seen_on != NULL) ?
                                                entry->seen_on :
                                                "nothing that is recorded");
        }
        if (in_full) {
            print_symptom(entry);
        }
        is_first = false;
    }
    return !is_first;
}

static void print_preamble(const json_t *catalog)
{
    size_t bugs = 0;
    const char *id;
    json_t *defect;

    json_object_foreach ((json_t *)catalog, id, defect) {
        bugs += strcmp(cts_json_get_text(defect, "kind"), "bug") == 0;
    }
    printf("# Known defects of UCX\n\n"
           "<!-- Generated from transports/ by `./dev docs`. -->\n\n"
           "Of these %zu, %zu are bugs in UCX. The others lie in its "
           "documentation or in a platform. Their kinds\n"
           "and harms are model-labelled. `uct-cts defects --installed --tl "
           "NAME` shows those of one\n"
           "installation and transport.\n\n"
           "Each defect ends with the ways in which it shows: the verdict, the "
           "rule, the releases, and globs for\n"
           "the finding, its facts and the cases. `@mm` stands for each "
           "transport of that family. Only a finding\n"
           "that matches all of them counts as known. To reproduce one, give a "
           "case to\n"
           "`uct-cts run --strict --filter`. \"And later\" means that no fix "
           "is known. Releases and devices on which\n"
           "a defect was not seen are inferred from the source.\n",
           json_object_size(catalog), bugs);
}

/* In the order of harm, the worst first. */
static void print_selected(json_t *catalog)
{
    cts_inventory_t *inventory =
            only_installed ? cts_inventory_take(&cts_options) : NULL;
    const cts_library_t *library = only_installed ? &inventory->library : NULL;
    size_t count                 = 0;
    const char *id;
    json_t *defect;

    CTS_FOR_WORDS (harm,
                   "wrong-data lost-data crash hang leak cosmetic unknown") {
        json_object_foreach (catalog, id, defect) {
            if (strcmp(cts_json_get_text(defect, "harm"), harm) == 0) {
                count += print_defect(id, defect, library, false);
            }
        }
    }
    printf("\n%zu known defect%s", count, (count == 1) ? "" : "s");
    if (inventory != NULL) {
        printf(" in UCX %s", library->version);
        cts_inventory_free(inventory);
    }
    puts("; `uct-cts defects ID` gives the evidence.");
}

static void print_one(json_t *catalog, const char *wanted)
{
    const cts_former_defect_t *former = cts_former_defect(wanted);
    char *choices                     = NULL;
    const char *id;
    json_t *defect;

    if ((former != NULL) && (former->now == NULL)) {
        printf("%s is no defect of UCX. The suite had asked too much; see "
               "`uct-cts rules %s`.\n",
               former->id, former->rule);
        return;
    }
    if (former != NULL) {
        printf("%s is a part of %s.\n", former->id, wanted = former->now);
    }
    if (print_defect(wanted, json_object_get(catalog, wanted), NULL, true)) {
        return;
    }
    json_object_foreach (catalog, id, defect) {
        cts_add_word(&choices, ", ", id);
    }
    cts_die("there is no known defect '%s'; the choices are: %s", wanted,
            choices);
}

static int defects(char **operands)
{
    json_t *catalog = cts_catalog_defects(), *defect;
    bool selects    = only_installed || (transport != NULL);
    const char *id;

    if ((operands[0] != NULL) && selects) {
        cts_die("give `defects` either an id, or --installed and --tl");
    }
    if (operands[0] != NULL) {
        print_one(catalog, operands[0]);
    } else if (selects) {
        print_selected(catalog);
    } else {
        print_preamble(catalog);
        json_object_foreach (catalog, id, defect) {
            print_defect(id, defect, NULL, true);
        }
    }
    json_decref(catalog);
    return CTS_EXIT_GREEN;
}

static const cts_option_t defects_options[] = {
        {"installed", NULL, "only those of the UCX in use", cts_set_flag,
         &only_installed},
        {"tl", "NAME", "only those of this transport", cts_set_text, &transport,
         'x'},
        {0}};

CTS_COMMAND(defects,
            .summary  = "Show the known defects of UCX, with harm and remedy",
            .operands = "[ID]", .max_operands = 1,
            .options = {defects_options, cts_plugin_options}, .run = defects);
