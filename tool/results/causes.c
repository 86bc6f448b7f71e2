#include "results/causes.h"

#include "model/name.h"

#include <stdlib.h>
#include <string.h>

#define CLUES_MAX 9

/* Cases that are programs made of the operations which other cases test one by
 * one. If one of those fails too, that is the likely cause. */
#define PROGRAMS \
    "ucp/* collective/* multirail/* lifecycle/* fence/* rma/mix* " \
    "thread/own_workers* boundary/* network/* shortage/* syscall/* " \
    "disturbance/* config/each_* progress/saturated* progress/small_then*"

/* What a result may have in common with others of its cause, the most telling
 * first. */
typedef struct clues {
    char *items[CLUES_MAX];
    size_t count;
} clues_t;

typedef struct group {
    cts_result_t **members; /* The simplest first */
    size_t count;
} group_t;

int cts_case_stage(const char *rest)
{
    if (cts_matches("enum/* iface/* md/*", rest)) {
        return 0;
    }
    return cts_matches("am/sizes/* rma/*_bounds/* atomic/values/* ep/pair_up*",
                       rest) ?
                   1 :
                   2;
}

static int count_parts(const char *name)
{
    int parts = 0;

    for (; *name != '\0'; ++name) {
        parts += *name == '/';
    }
    return parts;
}

void cts_causes_add(cts_causes_t *causes, const cts_result_t *result,
                    bool strict)
{
    cts_result_t *copy;

    if (causes->not_run == NULL) {
        causes->not_run = json_object();
    }
    if ((result->status == CTS_SKIP) &&
        (strcmp(result->finding, CTS_NOT_RUN) == 0)) {
        char *resource = cts_result_resource(result);

        cts_json_count(causes->not_run, resource);
        free(resource);
    }
    if (!cts_status_is_red(result->status, strict)) {
        return;
    }
    copy            = cts_result_create(result->name, result->status);
    copy->transport = cts_result_text(copy, "%s", result->transport);
    copy->device    = cts_result_text(copy, "%s", result->device);
    copy->area      = cts_result_text(copy, "%s", result->area);
    copy->reason    = cts_result_text(
               copy, "%.*s", (int)strcspn(result->reason, "\n"), result->reason);
    copy->rule    = cts_result_text(copy, "%s", result->rule);
    copy->finding = cts_result_text(copy, "%s", result->finding);
    copy->facts   = cts_result_text(copy, "%s", result->facts);
    copy->again   = cts_result_text(copy, "%s", result->again);
    if (result->status == CTS_KNOWN && (result->defects.count > 0)) {
        cts_result_add(copy, &copy->defects, result->defects.items[0]);
    }
    *CTS_APPEND(causes->red, causes->count) = (cts_red_t){
            copy, cts_matches(PROGRAMS, cts_name_rest(copy->name)),
            cts_case_stage(cts_name_rest(copy->name)), count_parts(copy->name)};
}

static int compare_simplicity(const void *left, const void *right)
{
    const cts_red_t *a = left, *b = right;
    int order = a->is_program - b->is_program;

    order = (order != 0) ? order : a->stage - b->stage;
    order = (order != 0) ? order : a->parts - b->parts;
    return (order != 0) ? order : strcmp(a->result->name, b->result->name);
}

static clues_t clues_of(const cts_result_t *result)
{
    const char *tl = result->transport, *rest = cts_name_rest(result->name);
    const char *stem_end = strchrnul(
            rest + CTS_MIN(strlen(result->area) + 1, strlen(rest)), '/');
    char value[CTS_WORD_MAX];
    clues_t clues = {0};

#define ADD(...) (clues.items[clues.count++] = cts_format(__VA_ARGS__))
    if (result->defects.count > 0) {
        ADD("defect %s", result->defects.items[0]);
        return clues;
    }
    if (result->status == CTS_BROKEN) {
        ADD("broken %s", result->reason);
        return clues;
    }
    if ((strcmp(result->finding, "null-slot") == 0) ||
        (cts_result_fact(result, "frame", value) &&
         (strcmp(value, "NULL") == 0))) {
        ADD("null %s", tl);
    } else if (cts_result_fact(result, "assertion", value) ||
               cts_result_fact(result, "frame", value)) {
        ADD("place %s", value);
    }
    if (cts_result_fact(result, "op", value)) {
        ADD("op %s %s", tl, value);
    }
    ADD("finding %s %s", result->rule, result->finding);
    ADD("case %s %.*s", tl, (int)(stem_end - rest), rest);
    ADD("rule %s %s", tl, result->rule);
    ADD("symptom %s %s", tl, result->finding);
    ADD("area %s %s", tl, result->area);
    ADD("rules %s %.*s", tl, (int)strcspn(result->rule, "-"), result->rule);
#undef ADD
    return clues;
}

/* The result joins the group that has its most telling clue, or starts one.
 * Groups never merge, or one case that meets two faults would make them one. */
static void place(json_t *owners, group_t **groups, size_t *count,
                  const cts_red_t *red)
{
    cts_result_t *result = red->result;
    clues_t clues        = clues_of(result);
    size_t index = *count, usable = clues.count;

    /* Each case leaves this clue, but only a program follows it. */
    if ((result->defects.count == 0) && (result->status != CTS_BROKEN)) {
        clues.items[clues.count++] =
                cts_format("transport %s", result->transport);
        usable += red->is_program;
    }
    for (size_t i = usable; i-- > 0;) {
        const json_t *owner = json_object_get(owners, clues.items[i]);

        index = (owner != NULL) ? (size_t)json_integer_value(owner) : index;
    }
    if (index >= *count) {
        *CTS_APPEND(*groups, *count) = (group_t){0};
    }
    *CTS_APPEND((*groups)[index].members, (*groups)[index].count) = result;
    for (size_t i = 0; i < clues.count; ++i) {
        if (json_object_get(owners, clues.items[i]) == NULL) {
            json_object_set_new_nocheck(owners, clues.items[i],
                                        json_integer((json_int_t)index));
        }
        free(clues.items[i]);
    }
}

static bool trait_of(const cts_result_t *result, const char *key,
                     char value[CTS_WORD_MAX])
{
    if (strcmp(key, "resource") == 0) {
        snprintf(value, CTS_WORD_MAX, "%s/%s", result->transport,
                 result->device);
        return true;
    }
    if (strcmp(key, "defect") == 0) {
        snprintf(value, CTS_WORD_MAX, "%s",
                 (result->defects.count > 0) ? result->defects.items[0] : "");
        return result->defects.count > 0;
    }
    return cts_result_fact(result, key, value);
}

/* Names the commonest value of a trait, if at least half of the group has it.
 */
static void print_trait(FILE *text, const group_t *group, const char *key,
                        const char *lead_in)
{
    json_t *counts = json_object(), *count;
    const char *value, *commonest = NULL;
    char trait[CTS_WORD_MAX];
    size_t most = 0;

    for (size_t i = 0; i < group->count; ++i) {
        if (trait_of(group->members[i], key, trait)) {
            cts_json_count(counts, trait);
        }
    }
    json_object_foreach (counts, value, count) {
        if ((size_t)json_integer_value(count) > most) {
            most      = json_integer_value(count);
            commonest = value;
        }
    }
    if (most == group->count) {
        fprintf(text, ", %s%s%s", (most > 1) ? "all " : "", lead_in, commonest);
    } else if ((most > 1) && (2 * most >= group->count)) {
        fprintf(text, ", %zu %s%s", most, lead_in, commonest);
    }
    json_decref(counts);
}

static json_t *summarize(const group_t *group)
{
    char *summary;
    size_t size;
    FILE *text = open_memstream(&summary, &size);
    json_t *json;

    fprintf(text, "%zu case%s", group->count, (group->count == 1) ? "" : "s");
    print_trait(text, group, "resource", "on ");
    print_trait(text, group, "defect", "by the known defect ");
    print_trait(text, group, "op", "");
    print_trait(text, group, "length", "at length ");
    print_trait(text, group, "frame", "in ");
    fclose(text);
    json = cts_json_text(summary);
    free(summary);
    return json;
}

/* The cases that were not run go to the first cause on their resource. */
static json_t *describe(const group_t *group, json_t *not_run)
{
    const cts_result_t *lead = group->members[0];
    char *resource           = cts_result_resource(lead);
    json_t *names            = json_array(), *cause;

    for (size_t i = 0; i < group->count; ++i) {
        json_array_append_new(names, cts_json_text(group->members[i]->name));
    }
    cause = json_pack("{so so so so so sI}", "summary", summarize(group),
                      "cases", names, "rule", cts_json_text(lead->rule),
                      "reason", cts_json_text(lead->reason), "again",
                      cts_json_text(lead->again), "not_run",
                      json_integer_value(json_object_get(not_run, resource)));
    json_object_del(not_run, resource);
    free(resource);
    return cause;
}

json_t *cts_causes_finish(cts_causes_t *causes)
{
    json_t *owners = json_object(), *described = json_array();
    group_t *groups = NULL;
    size_t count    = 0;

    if (causes->count > 0) {
        qsort(causes->red, causes->count, sizeof(cts_red_t),
              compare_simplicity);
    }
    for (size_t i = 0; i < causes->count; ++i) {
        place(owners, &groups, &count, &causes->red[i]);
    }
    for (size_t i = 0; i < count; ++i) {
        json_array_append_new(described, describe(&groups[i], causes->not_run));
        free(groups[i].members);
    }
    for (size_t i = 0; i < causes->count; ++i) {
        cts_result_free(causes->red[i].result);
    }
    free(groups);
    free(causes->red);
    json_decref(causes->not_run);
    json_decref(owners);
    *causes = (cts_causes_t){0};
    return described;
}
