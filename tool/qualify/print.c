/*
 * What `qualify` and `verify` say of a qualification.
 */
#include "qualify/judge.h"

#include <string.h>

/* qualification.json has the rest. */
#define LINES_MAX 20

static void print_cases(const char *what, json_int_t cases, const char *text)
{
    printf("  %s, %lld case%s%s%.*s\n", what, cases, (cases == 1) ? "" : "s",
           (text[0] != '\0') ? ": " : "", (int)strcspn(text, "\n"), text);
}

static void print_items(const char *title, const json_t *items,
                        const char *text_key)
{
    size_t count = json_array_size(items);

    if (count > 0) {
        printf("%s:\n", title);
    }
    for (size_t i = 0; i < CTS_MIN(count, LINES_MAX); ++i) {
        const json_t *item = json_array_get(items, i);

        if (json_is_string(item)) {
            printf("  %s\n", json_string_value(item));
        } else {
            print_cases(cts_json_get_text(item, "what"),
                        json_integer_value(json_object_get(item, "cases")),
                        cts_json_get_text(item, text_key));
        }
    }
    if (count > LINES_MAX) {
        printf("  and %zu more\n", count - LINES_MAX);
    }
}

static void print_idle_waivers(const json_t *waivers)
{
    json_t *waiver;
    size_t i;

    json_array_foreach (waivers, i, waiver) {
        if (json_integer_value(json_object_get(waiver, "cases")) == 0) {
            printf("The waiver of line %lld, %s, matches nothing that counts "
                   "against the device.\n",
                   json_integer_value(json_object_get(waiver, "line")),
                   cts_json_get_text(waiver, "what"));
        }
    }
}

static void print_uncounted(const char *title, json_t *defects)
{
    const char *id;
    json_t *cases;

    if (json_object_size(defects) > 0) {
        printf("%s, which do not count:\n", title);
    }
    json_object_foreach (defects, id, cases) {
        print_cases(id, json_integer_value(cases), "");
    }
}

void cts_print_qualification(const json_t *qualification)
{
    const json_t *list    = json_object_get(qualification, "list");
    const json_t *claims  = json_object_get(qualification, "claims");
    const json_t *waivers = json_object_get(qualification, "waivers");
    const char *emulation = cts_json_get_text(qualification, "emulation");

    print_uncounted("Defects of UCX's common code",
                    json_object_get(qualification, "common_defects"));
    print_uncounted(
            "Defects of the documentation, the platform or a should rule",
            json_object_get(qualification, "harmless_defects"));
    print_items("Waivers", waivers, "reason");
    print_idle_waivers(waivers);
    print_items("What counts against the device",
                json_object_get(qualification, "objections"), "why");
    print_items("What counts against its resilience",
                json_object_get(qualification, "resilience_objections"), "why");
    print_items("The results are not complete",
                json_object_get(qualification, "gaps"), NULL);
    printf("Skips that the list allows and the manifest cannot prove: %lld\n",
           json_integer_value(
                   json_object_get(qualification, "unproven_skips")));
    if (!json_is_true(json_object_get(qualification, "v2_tested"))) {
        puts("The v2 API was not tested: that takes a build with -Ducx_source, "
             "and a case list with the area v2.");
    }
    cts_print_conditions(qualification);
    print_items("Thresholds that were missed",
                json_object_get(qualification, "misses"), NULL);
    printf("Performance: %s\n",
           cts_json_get_text(qualification, "performance"));
    if (claims != NULL) {
        printf("Core: %s. Resilience: %s. The verdict is on %s.\n",
               cts_json_get_text(claims, "core"),
               cts_json_get_text(claims, "resilience"),
               cts_json_get_text(qualification, "claim"));
    }

    printf("%s/%s, %scase list %s, %s tier: %s",
           cts_json_get_text(qualification, "transport"),
           cts_json_get_text(qualification, "device"),
           json_is_true(json_object_get(list, "official")) ? "" : "UNOFFICIAL ",
           cts_json_get_text(list, "version"),
           cts_json_get_text(qualification, "tier"),
           cts_json_get_text(qualification, "verdict"));
    if (emulation[0] != '\0') {
        printf(" (EMULATED: %s; this says nothing about hardware)", emulation);
    }
    putchar('\n');
}
