#include "qualify/verify.h"

#include "qualify/judge.h"
#include "qualify/waivers.h"
#include "report/render.h"
#include "results/folder.h"
#include "results/results.h"
#include "results/seal.h"

#include <stdlib.h>
#include <string.h>

#define PROBLEMS_SHOWN 20

/* The stamp of a rendered file is within this many bytes of its start. */
#define STAMP_WINDOW 4096

typedef struct verifier {
    const char *folder;
    cts_summary_t summary;
    size_t problems;
} verifier_t;

/* Frees the sentence. */
static void reject(verifier_t *verifier, char *sentence)
{
    if (++verifier->problems <= PROBLEMS_SHOWN) {
        printf("%s\n", sentence);
    }
    free(sentence);
}

static void check_members(verifier_t *verifier, const json_t *found,
                          const char *keys)
{
    CTS_FOR_WORDS (key, keys) {
        const json_t *value = json_object_get(found, key);
        const json_t *claimed =
                json_object_get(verifier->summary.qualification, key);

        if ((value != claimed) && !json_equal(value, claimed)) {
            reject(verifier,
                   cts_format("\"%s\" in " CTS_QUALIFICATION_FILE " is not "
                              "what the results imply%s%s",
                              key, json_is_string(value) ? ": " : "",
                              cts_json_get_text(found, key)));
        }
    }
}

static void check_claim(verifier_t *verifier, const json_t *found)
{
    const json_t *claim = verifier->summary.qualification;
    const char *file;
    json_t *value;
    size_t i;

    json_array_foreach (json_object_get(found, "gaps"), i, value) {
        reject(verifier, cts_format("%s", json_string_value(value)));
    }
    check_members(verifier, found,
                  "verdict transport device emulation tier list waivers "
                  "common_defects unproven_skips performance objections");
    json_object_foreach (json_object_get(found, "digests"), file, value) {
        if (!json_equal(
                    value,
                    json_object_get(json_object_get(claim, "digests"), file))) {
            reject(verifier, cts_format("%s is %s", file,
                                        cts_folder_has(verifier->folder, file) ?
                                                "not the file that was judged" :
                                                "missing"));
        }
    }
}

static void check_waivers(verifier_t *verifier, const json_t *waivers)
{
    json_t *waiver;
    size_t i;

    if (!json_is_array(waivers) ||
        (json_array_size(waivers) > CTS_WAIVERS_MAX)) {
        cts_die("%s/" CTS_QUALIFICATION_FILE " has no list of at most %d "
                "\"waivers\"",
                verifier->folder, CTS_WAIVERS_MAX);
    }
    json_array_foreach (waivers, i, waiver) {
        if (cts_json_get_text(waiver, "reason")[0] == '\0') {
            reject(verifier, cts_format("the waiver of %s has no reason",
                                        cts_json_get_text(waiver, "what")));
        }
    }
}

/* Releases render a report differently, so only a text that each of them writes
 * near its start is compared: the stamp. */
static void check_rendered(verifier_t *verifier, const char *name,
                           const char *stamp)
{
    char *path                   = cts_format("%s/%s", verifier->folder, name);
    FILE *file                   = fopen(path, "re");
    char start[STAMP_WINDOW + 1] = "";

    if (file == NULL) {
        reject(verifier, cts_format("%s is missing", name));
    } else {
        start[fread(start, 1, STAMP_WINDOW, file)] = '\0';
        fclose(file);
        if (strstr(start, stamp) == NULL) {
            reject(verifier,
                   cts_format("%s does not show these results", name));
        }
    }
    free(path);
}

static void check_reports(verifier_t *verifier)
{
    char *verdict = cts_summary_verdict(&verifier->summary), *title;
    char *tests   = cts_format(" tests=\"%zu\"", verifier->summary.total);
    size_t size;
    FILE *text = open_memstream(&title, &size);

    fputs("<title>uct-cts: ", text);
    cts_write_markup(text, verdict);
    fputs("</title>", text);
    fclose(text);
    check_rendered(verifier, CTS_HTML_FILE, title);
    check_rendered(verifier, CTS_JUNIT_FILE, tests);
    check_rendered(verifier, CTS_FAILURES_FILE, "");
    free(verdict);
    free(title);
    free(tests);
}

static void check_soak(verifier_t *verifier)
{
    const json_t *soak =
            json_object_get(verifier->summary.qualification, "soak");
    const char *ran = cts_json_get_text(verifier->summary.head, "soak");
    char *claimed =
            cts_format(CTS_SOAK_FORMAT,
                       json_number_value(json_object_get(soak, "seconds")),
                       json_integer_value(json_object_get(soak, "seed")));

    if (strcmp(claimed, ran) != 0) {
        reject(verifier,
               cts_format(CTS_QUALIFICATION_FILE
                          " has a soak of %s, but the results one of %s",
                          claimed, ran));
    }
    free(claimed);
}

/* The folder need not have its journal. */
static void check_journal(verifier_t *verifier)
{
    char *path  = cts_format("%s/" CTS_JOURNAL_FILE, verifier->folder),
         *line  = NULL;
    FILE *file  = fopen(path, "re");
    size_t room = 0;

    while ((file != NULL) && (getline(&line, &room, file) > 0)) {
        json_t *json = json_loads(line, 0, NULL);

        if ((json_object_get(json, "status") != NULL) && !cts_is_sealed(json)) {
            reject(verifier,
                   cts_format("a result in " CTS_JOURNAL_FILE " was edited"));
        }
        json_decref(json);
    }
    if (file != NULL) {
        fclose(file);
    }
    free(line);
    free(path);
}

/* The first release wrote none of what this checks. */
static void check_seals(verifier_t *verifier, const json_t *found)
{
    char *page = cts_format("%s/" CTS_HTML_FILE, verifier->folder);

    check_members(verifier, found,
                  "claim claims resilience_objections harmless_defects "
                  "conditions not_tested v2_tested");
    check_soak(verifier);
    check_journal(verifier);
    if (cts_folder_has(verifier->folder, CTS_HTML_FILE) &&
        !cts_page_is_sealed(page)) {
        reject(verifier,
               cts_format(CTS_HTML_FILE
                          " was edited; `uct-cts report` writes it again"));
    }
    free(page);
}

static cts_case_list_t load_list(const verifier_t *verifier, const char *draft)
{
    const json_t *list =
            json_object_get(verifier->summary.qualification, "list");
    const char *version = cts_json_get_text(list, "version");

    if ((draft == NULL) && (!json_is_true(json_object_get(list, "official")) ||
                            (version[strspn(version, "0123456789")] != '\0'))) {
        cts_die("%s was made with the unofficial case list '%s', so it is no "
                "qualification; to check it all the same, give that file with "
                "--list",
                verifier->folder, version);
    }
    return cts_case_list_load((draft != NULL) ? draft : version);
}

bool cts_verify(const char *folder, const char *draft)
{
    verifier_t verifier = {folder, cts_summary_read(folder)};
    json_t *claim       = verifier.summary.qualification, *found;
    cts_case_list_t list;

    if (claim == NULL) {
        cts_die("%s has no " CTS_QUALIFICATION_FILE ": it is not the folder of "
                "a finished `uct-cts qualify`",
                folder);
    }
    list = load_list(&verifier, draft);
    check_waivers(&verifier, json_object_get(claim, "waivers"));
    found = cts_judge(folder, &list, json_object_get(claim, "waivers"),
                      strcmp(cts_json_get_text(claim, "claim"), "resilience") ==
                              0);
    cts_judge_performance(found, verifier.summary.perf,
                          json_object_get(claim, "thresholds"));
    check_claim(&verifier, found);
    check_reports(&verifier);
    if (json_is_true(json_object_get(verifier.summary.head, "sealed"))) {
        check_seals(&verifier, found);
    } else if (json_is_true(json_object_get(claim, "v2_tested"))) {
        check_members(&verifier, found, "v2_tested");
    }

    if (verifier.problems > 0) {
        printf("REJECTED: %s has %zu problem%s\n", folder, verifier.problems,
               (verifier.problems == 1) ? "" : "s");
    } else {
        printf("%s is complete and consistent.\n", folder);
        json_object_update(claim, found);
        cts_print_qualification(claim);
    }
    json_decref(found);
    cts_case_list_free(&list);
    cts_summary_free(&verifier.summary);
    return verifier.problems == 0;
}
