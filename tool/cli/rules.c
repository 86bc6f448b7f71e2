#include "cli.h"

#include "model/registry.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <uct-cts/v2.h>

static bool as_markdown;
static bool check_coverage;

static const char *level_name(const cts_rule_t *rule)
{
    if (rule->level == CTS_SHOULD) {
        return "should";
    }
    return (rule->claim == CTS_CORE) ? "must" : "must, for resilience";
}

/* For free(); NULL if there is none. */
static char *cases_citing(const cts_rule_t *rule)
{
    const cts_registry_t *registry = cts_registry();
    char *names                    = NULL;

    for (size_t i = 0; i < registry->case_count; ++i) {
        const cts_case_t *test_case = registry->cases[i];

        if (!(test_case->flags & CTS_INTERNAL) &&
            cts_has_word(test_case->rules, rule->id)) {
            char *name = cts_format("%s/%s", test_case->area, test_case->name);

            cts_add_word(&names, ", ", name);
            free(name);
        }
    }
    return names;
}

static void print_field(const char *label, const char *text)
{
    if (text != NULL) {
        printf("  %s: %s\n", label, text);
    }
}

static void print_plain(const cts_rule_t *rule, const char *cases)
{
    printf("%s (%s) %s\n", rule->id, level_name(rule), rule->text);
    print_field("applies", rule->applies);
    print_field("basis", rule->basis);
    print_field("cases", cases);
    print_field("no case is possible", rule->no_case);
}

static void print_cell(const char *text)
{
    putchar(' ');
    for (; (text != NULL) && (*text != '\0'); ++text) {
        printf("%s%c", (*text == '|') ? "\\" : "", *text);
    }
    fputs(" |", stdout);
}

/* The id without its number. */
static int group_length(const char *id)
{
    const char *dash = strrchr(id, '-');

    return (dash == NULL) ? (int)strlen(id) : (int)(dash - id);
}

static void print_row(const cts_rule_t *rule, const cts_rule_t *previous,
                      const char *cases)
{
    int group = group_length(rule->id);

    if ((previous == NULL) ||
        (strncmp(previous->id, rule->id, group + 1) != 0)) {
        printf("\n## %.*s\n\n| id | level | rule | applies | basis | cases |\n"
               "|---|---|---|---|---|---|\n",
               group, rule->id);
    }
    putchar('|');
    print_cell(rule->id);
    print_cell(level_name(rule));
    print_cell(rule->text);
    print_cell(rule->applies);
    print_cell(rule->basis);
    print_cell((cases != NULL) ? cases : rule->no_case);
    putchar('\n');
}

static void print_preamble(void)
{
    puts("# The rules\n\n"
         "<!-- Generated from contract/ by `./dev docs`. -->\n\n"
         "What a UCT transport must do.\n"
         "`uct-cts rules [ID]` prints the same. Ids never change.\n\n"
         "- **level**: breaking a *must* is red. Most are *core*: healthy use, "
         "and all that UCP needs. Those\n"
         "  for *resilience* are about dead peers, cancelling and shortages, "
         "which a qualification judges apart.\n"
         "  Breaking a *should* gives `warn`: UCX itself does not keep it, or "
         "the call is one that the header forbids.\n"
         "- **applies**: flags are written without `UCT_IFACE_FLAG_`, and `MD "
         "X` is `UCT_MD_FLAG_X`.\n"
         "  A *checked build* has parameter checks. *Loop-back* is unreachable "
         "from a second process.\n"
         "- **basis**: `doc:` the headers promise it at that name; `use:` UCP "
         "or one of UCX's own tests\n"
         "  depends on it.\n"
         "- **cases**: those that check the rule, or why none can.\n\n"
         "Wherever a rule waits, both sides progress, up to a deadline.");
}

static bool is_wanted(const cts_rule_t *rule, const char *wanted)
{
    size_t length = (wanted == NULL) ? 0 : strlen(wanted);

    return (wanted == NULL) ||
           ((strncasecmp(rule->id, wanted, length) == 0) &&
            ((rule->id[length] == '\0') || (rule->id[length] == '-')));
}

static bool some_check_has(const char *glob)
{
    const cts_site_t *site;

    for (size_t i = 0; (site = cts_site_at(i)) != NULL; ++i) {
        if (cts_matches(glob, site->id)) {
            return true;
        }
    }
    /* The runner makes this one, without a check. */
    return strcmp(glob, "case-timeout") == 0;
}

/* A build for an older UCX lacks some checks, and the player of `explore`
 * registers none. */
static bool defects_name_checks(void)
{
    const cts_registry_t *registry = cts_registry();
    bool has_all_checks            = UCT_API >= UCT_VERSION(1, 22);
    bool all_do                    = true;

    for (size_t i = 0; has_all_checks && (i < registry->defect_count); ++i) {
        const cts_defect_t *defect = registry->defects[i];

        if (!CTS_V2_SINCE(1, 22) && (strstr(defect->cases, "/v2/") != NULL)) {
            continue; /* These checks are built only with uct_v2.h */
        }
        CTS_FOR_WORDS (glob, defect->finding) {
            if (!cts_matches("*/explore/*", defect->cases) &&
                !some_check_has(glob)) {
                printf("%s names the finding %s, which no check makes\n",
                       defect->id, glob);
                all_do = false;
            }
        }
    }
    return all_do;
}

static int rules(char **operands)
{
    const cts_registry_t *registry = cts_registry();
    const cts_rule_t *previous     = NULL;
    int status                     = CTS_EXIT_GREEN;

    if (as_markdown) {
        print_preamble();
    }
    for (size_t i = 0; i < registry->rule_count; ++i) {
        const cts_rule_t *rule = registry->rules[i];
        char *cases;

        if (!is_wanted(rule, operands[0])) {
            continue;
        }
        cases = cases_citing(rule);
        if (as_markdown) {
            print_row(rule, previous, cases);
        } else if (!check_coverage) {
            print_plain(rule, cases);
        } else if ((cases == NULL) && (rule->no_case == NULL)) {
            printf("%s has no case, and no reason why none is possible\n",
                   rule->id);
            status = CTS_EXIT_RED;
        }
        previous = rule;
        free(cases);
    }
    if (check_coverage && !defects_name_checks()) {
        status = CTS_EXIT_RED;
    }
    if (previous == NULL) {
        cts_die("there is no rule or group '%s'; `uct-cts rules` lists them",
                operands[0]);
    }
    return status;
}

static const cts_option_t rules_options[] = {
        {"markdown", NULL, "print tables", cts_set_flag, &as_markdown},
        {"check", NULL, "print only rules that lack a case; exit 1 if any do",
         cts_set_flag, &check_coverage},
        {0}};

CTS_COMMAND(rules,
            .summary  = "Show the contract, and the cases that check each rule",
            .operands = "[ID|GROUP]", .max_operands = 1,
            .options = {rules_options, cts_plugin_options}, .run = rules);
