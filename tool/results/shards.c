#include "results/shards.h"

#include "model/name.h"
#include "results/causes.h"
#include "results/folder.h"
#include "results/journal.h"

#include <stdlib.h>
#include <string.h>

typedef struct merger {
    json_t *head;
    const char *folders[CTS_SHARDS_MAX + 1]; /* By the index of the shard */
    json_t *notes;
    json_t *hosts;
    bool is_complete;

    /* By name. Each shard may repeat a result that is in no plan, such as that
     * of --require; the worst one is kept. */
    json_t *worst;
    json_t *positions;
    cts_journal_t *journal;
    cts_causes_t causes;
} merger_t;

uint64_t cts_shard_hash(const char *name)
{
    const char *rest = cts_name_rest(name);

    return cts_mix(cts_hash(name, strcspn(name, "/")),
                   cts_hash(rest, strlen(rest)));
}

bool cts_shard_has(cts_shard_t shard, const char *name)
{
    return (shard.count == 0) ||
           (cts_shard_hash(name) % shard.count == shard.index - 1);
}

cts_shard_t cts_shard_read(const json_t *head)
{
    json_int_t index = json_integer_value(cts_json_at(head, "shard index"));
    json_int_t count = json_integer_value(cts_json_at(head, "shard count"));

    return ((index >= 1) && (index <= count) && (count <= CTS_SHARDS_MAX)) ?
                   (cts_shard_t){index, count} :
                   (cts_shard_t){0};
}

static void note_status(void *arg, cts_result_t *result)
{
    json_t *worst = ((merger_t *)arg)->worst;

    if (result->status >=
        json_integer_value(json_object_get(worst, result->name))) {
        json_object_set_new(worst, result->name, json_integer(result->status));
    }
}

static void require_same_run(const merger_t *merger, const char *folder,
                             const json_t *head)
{
    static const cts_run_trait_t traits[] = {
            {"shard count", "another number of shards"},
            {"manifest suite", "another version of uct-cts"},
            {"shard digest", "other cases to share out"},
            {0}};
    const char *other = cts_results_difference(merger->head, head, traits);

    if (other != NULL) {
        cts_die("cannot merge %s with the first folder: its run had %s", folder,
                other);
    }
}

static void add_gap(merger_t *merger, unsigned index, const char *what)
{
    merger->is_complete = false;
    json_array_append_new(merger->notes,
                          json_sprintf("Shard %u/%u %s.", index,
                                       cts_shard_read(merger->head).count,
                                       what));
}

static void add_new_texts(json_t *all, const json_t *texts)
{
    json_t *text;
    size_t i;

    json_array_foreach (texts, i, text) {
        if (json_is_string(text) &&
            !cts_json_has_string(all, json_string_value(text))) {
            json_array_append(all, text);
        }
    }
}

static void survey(merger_t *merger, const char *folder)
{
    json_t *head      = cts_results_read_folder(folder, note_status, merger);
    cts_shard_t shard = cts_shard_read(head);

    if (shard.count == 0) {
        cts_die("%s is no shard: its run had no --shard", folder);
    }
    if (merger->head == NULL) {
        merger->head = json_incref(head);
    }
    require_same_run(merger, folder, head);
    if (merger->folders[shard.index] != NULL) {
        cts_die("%s and %s are both shard %u/%u", merger->folders[shard.index],
                folder, shard.index, shard.count);
    }
    merger->folders[shard.index] = folder;
    if (!json_is_true(json_object_get(head, "complete"))) {
        add_gap(merger, shard.index, "stopped before its last case");
    }
    add_new_texts(merger->notes, json_object_get(head, "notes"));
    add_new_texts(cts_json_at(merger->head, "manifest notices"),
                  cts_json_at(head, "manifest notices"));
    json_array_append_new(merger->hosts,
                          json_pack("{si sO}", "index", shard.index, "host",
                                    cts_json_at(head, "manifest host")));
    json_decref(head);
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void sort_by_name(merger_t *merger)
{
    const char **names = cts_alloc((json_object_size(merger->worst) + 1) *
                                   sizeof(*names)),
               *name;
    size_t count = 0;
    json_t *status;

    json_object_foreach (merger->worst, name, status) {
        names[count++] = name;
    }
    qsort(names, count, sizeof(*names), compare_names);
    for (size_t i = 0; i < count; ++i) {
        json_object_set_new(merger->positions, names[i],
                            json_integer((json_int_t)i));
    }
    free(names);
}

static void copy_result(void *arg, cts_result_t *result)
{
    merger_t *merger    = arg;
    const json_t *worst = json_object_get(merger->worst, result->name);

    if ((worst != NULL) && (json_integer_value(worst) == result->status)) {
        json_object_del(merger->worst, result->name);
        cts_journal_add(merger->journal,
                        json_integer_value(json_object_get(merger->positions,
                                                           result->name)),
                        result);
        cts_causes_add(&merger->causes, result,
                       json_is_true(json_object_get(merger->head, "strict")));
    }
}

void cts_shards_merge(char **folders, const char *output)
{
    merger_t merger = {.notes       = json_array(),
                       .hosts       = json_array(),
                       .is_complete = true,
                       .worst       = json_object(),
                       .positions   = json_object()};

    for (char **folder = folders; *folder != NULL; ++folder) {
        if (cts_is_same_file(*folder, output)) {
            cts_die("--output %s would overwrite a shard", output);
        }
        survey(&merger, *folder);
    }
    for (unsigned i = 1; i <= cts_shard_read(merger.head).count; ++i) {
        if (merger.folders[i] == NULL) {
            add_gap(&merger, i, "is missing");
        }
    }
    sort_by_name(&merger);

    CTS_FOR_WORDS (key, "shard plan causes complete") {
        json_object_del(merger.head, key);
    }
    json_object_set_new(merger.head, "shards", merger.hosts);
    json_object_set_new(merger.head, "notes", merger.notes);
    merger.journal = cts_journal_create(output, merger.head);
    for (char **folder = folders; *folder != NULL; ++folder) {
        json_decref(cts_results_read_folder(*folder, copy_result, &merger));
    }
    json_object_set_new(merger.head, "causes",
                        cts_causes_finish(&merger.causes));
    cts_journal_finish(merger.journal, merger.is_complete);
    json_decref(merger.head);
    json_decref(merger.worst);
    json_decref(merger.positions);
}
