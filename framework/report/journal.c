#include "report/journal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define JSON_FLAGS JSON_REAL_PRECISION(6)

struct cts_journal {
    const char *folder;
    char *path;
    FILE *file;
    json_t *head;
    long *offsets; /* By index; 0 where there is no result */
    size_t offset_count;
};

static void require(bool success, const char *path)
{
    if (!success) {
        cts_die("cannot write %s: %m", path);
    }
}

static void make_folder(const char *folder)
{
    char *path = cts_format("%s/", folder);

    for (char *slash = path + 1; (slash = strchr(slash, '/')) != NULL;
         ++slash) {
        *slash = '\0';
        require((mkdir(path, 0777) == 0) || (errno == EEXIST), folder);
        *slash = '/';
    }
    free(path);
}

static void add_line(cts_journal_t *journal, const json_t *object)
{
    require((json_dumpf(object, journal->file, JSON_FLAGS) == 0) &&
                    (fputc('\n', journal->file) != EOF) &&
                    (fflush(journal->file) == 0),
            journal->path);
}

cts_journal_t *cts_journal_open(const char *folder, json_t *manifest,
                                uint64_t seed)
{
    cts_journal_t *journal = cts_alloc(sizeof(*journal));

    make_folder(folder);
    journal->folder = folder;
    journal->path   = cts_format("%s/journal.jsonl", folder);
    journal->file   = fopen(journal->path, "w+e");
    require((journal->file != NULL) && (access(folder, W_OK) == 0),
            journal->path);
    journal->head = json_pack("{si sO sI}", "format", CTS_RESULTS_FORMAT,
                              "manifest", manifest, "seed", (json_int_t)seed);
    add_line(journal, journal->head);
    return journal;
}

void cts_journal_add(cts_journal_t *journal, size_t index, const json_t *result)
{
    while (journal->offset_count <= index) {
        *CTS_APPEND(journal->offsets, journal->offset_count) = 0;
    }
    journal->offsets[index] = ftell(journal->file);
    add_line(journal, result);
}

static void copy_cases(const cts_journal_t *journal, FILE *results)
{
    const char *separator = "";
    char *line            = NULL;
    size_t room           = 0;

    for (size_t i = 0; i < journal->offset_count; ++i) {
        if (journal->offsets[i] != 0) {
            require((fseek(journal->file, journal->offsets[i], SEEK_SET) ==
                     0) && (getline(&line, &room, journal->file) > 0),
                    journal->path);
            fprintf(results, "%s\n%.*s", separator, (int)strcspn(line, "\n"),
                    line);
            separator = ",";
        }
    }
    free(line);
}

void cts_journal_close(cts_journal_t *journal, bool complete)
{
    char *path      = cts_format("%s/results.json", journal->folder);
    char *temporary = cts_format("%s.new", path);
    FILE *results   = fopen(temporary, "we");

    require(results != NULL, temporary);
    json_object_set_new(journal->head, "complete", json_boolean(complete));
    fputc('{', results);
    json_dumpf(journal->head, results, JSON_FLAGS | JSON_EMBED);
    fputs(", \"cases\": [", results);
    copy_cases(journal, results);
    fputs("\n]}\n", results);
    require((fflush(results) == 0) && !ferror(results) &&
                    (fsync(fileno(results)) == 0) && (fclose(results) == 0) &&
                    (rename(temporary, path) == 0),
            path);

    fclose(journal->file);
    json_decref(journal->head);
    free(journal->offsets);
    free(journal->path);
    free(journal);
    free(temporary);
    free(path);
}
