#include "results/journal.h"

#include "results/folder.h"
#include "results/seal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* The index of each case that has begun, a line each. */
#define STARTED_FILE "journal.started"

/* Until this run has its own results, those of the last are kept: they may be
 * its baseline. */
#define EARLIER_FILE CTS_RESULTS_FILE ".old"

/* A reboot loses at most this much of a run on software transports. */
#define SYNC_SECONDS 5.0

struct cts_journal {
    const char *folder;
    char *path;
    FILE *file;
    FILE *started;
    double synced;
    json_t *head;
    long *offsets; /* By index; 0 where there is no result */
    size_t offset_count;
};

static FILE *open_to_append(const char *folder, const char *name)
{
    char *path = cts_format("%s/%s", folder, name);
    FILE *file = fopen(path, "a+e");

    cts_require_written(file != NULL, path);
    free(path);
    return file;
}

static cts_journal_t *open_files(const char *folder)
{
    cts_journal_t *journal = cts_alloc(sizeof(*journal));

    journal->folder = folder;
    journal->path   = cts_format("%s/" CTS_JOURNAL_FILE, folder);
    journal->file   = open_to_append(folder, CTS_JOURNAL_FILE);
    journal->synced = cts_now();

    /* Some cluster file systems have no locks, which is no reason to stop. */
    if ((flock(fileno(journal->file), LOCK_EX | LOCK_NB) != 0) &&
        (errno == EWOULDBLOCK)) {
        cts_die("another run is writing to %s", folder);
    }
    journal->started = open_to_append(folder, STARTED_FILE);
    return journal;
}

static void empty(const cts_journal_t *journal, FILE *file)
{
    cts_require_written((ftruncate(fileno(file), 0) == 0) &&
                                (fseek(file, 0, SEEK_END) == 0),
                        journal->path);
}

static void add_line(cts_journal_t *journal, const json_t *object)
{
    cts_require_written((json_dumpf(object, journal->file, CTS_JSON_FLAGS) ==
                         0) && (fputc('\n', journal->file) != EOF) &&
                                (fflush(journal->file) == 0),
                        journal->path);
}

static void set_earlier_aside(const char *folder)
{
    char *from = cts_format("%s/" CTS_RESULTS_FILE, folder);
    char *to   = cts_format("%s/" EARLIER_FILE, folder);

    cts_require_written((rename(from, to) == 0) || (errno == ENOENT), to);
    free(from);
    free(to);
}

cts_journal_t *cts_journal_create(const char *folder, json_t *head)
{
    cts_journal_t *journal;

    cts_folder_make(folder);
    journal       = open_files(folder);
    journal->head = json_incref(head);
    set_earlier_aside(folder);
    cts_folder_clear(folder);
    empty(journal, journal->file);
    empty(journal, journal->started);
    add_line(journal, head);
    return journal;
}

cts_journal_t *cts_journal_reopen(const char *folder)
{
    cts_journal_t *journal;

    if (!cts_folder_has(folder, CTS_JOURNAL_FILE)) {
        cts_die("there is nothing to resume: %s has no " CTS_JOURNAL_FILE,
                folder);
    }
    journal = open_files(folder);
    rewind(journal->file);
    journal->head = json_loadf(journal->file, JSON_DISABLE_EOF_CHECK, NULL);
    if (journal->head == NULL) {
        cts_die("%s:1: the line is damaged; run again without --resume",
                journal->path);
    }
    cts_results_check_format(journal->head, journal->path);
    return journal;
}

json_t *cts_journal_head(const cts_journal_t *journal)
{
    return journal->head;
}

static bool is_sealed(const cts_journal_t *journal)
{
    return json_is_true(json_object_get(journal->head, "sealed"));
}

static void place(cts_journal_t *journal, size_t index, long offset)
{
    while (journal->offset_count <= index) {
        *CTS_APPEND(journal->offsets, journal->offset_count) = 0;
    }
    journal->offsets[index] = offset;
}

static bool has_result(const cts_journal_t *journal, size_t index)
{
    return (index < journal->offset_count) && (journal->offsets[index] != 0);
}

/* A line that a reboot has torn is passed over: its case has no result. */
static void replay_results(cts_journal_t *journal, const cts_replay_t *replay)
{
    long offset = ftell(journal->file);
    bool whole  = false;
    char *line  = NULL;
    size_t room = 0;

    for (ssize_t length; (length = getline(&line, &room, journal->file)) > 0;
         offset += length) {
        json_t *json         = json_loadb(line, length, 0, NULL);
        cts_result_t *result = cts_result_from_json(json, NULL);

        if ((result != NULL) && is_sealed(journal) && !cts_is_sealed(json)) {
            cts_die("%s: the result of %s was edited; run again without "
                    "--resume",
                    journal->path, result->name);
        }
        if (result != NULL) {
            size_t index = replay->on_result(replay->arg, result);

            if (index != SIZE_MAX) {
                place(journal, index, offset);
            }
            cts_result_free(result);
        }
        whole = line[length - 1] == '\n';
        json_decref(json);
    }
    free(line);
    cts_require_written((fseek(journal->file, 0, SEEK_END) == 0) &&
                                (whole || (fputc('\n', journal->file) != EOF)),
                        journal->path);
}

void cts_journal_replay(cts_journal_t *journal, const cts_replay_t *replay)
{
    bool cut_off = !cts_folder_has(journal->folder, CTS_RESULTS_FILE);
    char line[32];

    replay_results(journal, replay);
    rewind(journal->started);
    while (fgets(line, sizeof(line), journal->started) != NULL) {
        char *end;
        size_t index = strtoul(line, &end, 10);

        if ((end > line) && (*end == '\n') && !has_result(journal, index)) {
            replay->on_unfinished(replay->arg, index, cut_off);
        }
    }
    empty(journal, journal->started);
    cts_folder_clear(journal->folder);
}

void cts_journal_begin(cts_journal_t *journal, size_t index, bool risky)
{
    cts_require_written((fprintf(journal->started, "%zu\n", index) > 0) &&
                                (fflush(journal->started) == 0),
                        journal->path);
    if (risky || (cts_now() > journal->synced + SYNC_SECONDS)) {
        cts_require_written((fdatasync(fileno(journal->file)) == 0) &&
                                    (fdatasync(fileno(journal->started)) == 0),
                            journal->path);
        journal->synced = cts_now();
    }
}

void cts_journal_add(cts_journal_t *journal, size_t index,
                     const cts_result_t *result)
{
    json_t *json = cts_result_to_json(result);

    if (is_sealed(journal)) {
        cts_seal(json);
    }
    place(journal, index, ftell(journal->file));
    add_line(journal, json);
    json_decref(json);
}

static void copy_cases(const cts_journal_t *journal, FILE *results)
{
    const char *separator = "";
    char *line            = NULL;
    size_t room           = 0;

    for (size_t i = 0; i < journal->offset_count; ++i) {
        if (journal->offsets[i] == 0) {
            continue;
        }
        if ((fseek(journal->file, journal->offsets[i], SEEK_SET) != 0) ||
            (getline(&line, &room, journal->file) <= 0)) {
            cts_die("cannot read %s back", journal->path);
        }
        fprintf(results, "%s\n%.*s", separator, (int)strcspn(line, "\n"), line);
        separator = ",";
    }
    free(line);
}

void cts_journal_finish(cts_journal_t *journal, bool complete)
{
    FILE *results = cts_folder_begin(journal->folder, CTS_RESULTS_FILE);

    json_object_set_new(journal->head, "complete", json_boolean(complete));
    fputc('{', results);
    json_dumpf(journal->head, results, CTS_JSON_FLAGS | JSON_EMBED);
    fputs(", \"cases\": [", results);
    copy_cases(journal, results);
    fputs("\n]}\n", results);
    cts_folder_commit(journal->folder, CTS_RESULTS_FILE, results);

    fclose(journal->started);
    if (complete) {
        cts_folder_remove(journal->folder, STARTED_FILE);
        cts_folder_remove(journal->folder, EARLIER_FILE);
    }
    cts_require_written(fclose(journal->file) == 0, journal->path);
    json_decref(journal->head);
    free(journal->offsets);
    free(journal->path);
    free(journal);
}
