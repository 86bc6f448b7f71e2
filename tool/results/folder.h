/*
 * The files of an output folder. Each is written under another name and renamed
 * into place, and whatever cannot be written ends the program with an error.
 */
#ifndef CTS_FOLDER_H
#define CTS_FOLDER_H

#include "results/result.h"

#define CTS_RESULTS_FILE       "results.json"
#define CTS_JOURNAL_FILE       "journal.jsonl"
#define CTS_FAILURES_FILE      "failures.csv"
#define CTS_JUNIT_FILE         "junit.xml"
#define CTS_HTML_FILE          "report.html"
#define CTS_PERF_FILE          "perf.json"
#define CTS_QUALIFICATION_FILE "qualification.json"
#define CTS_LOGS_FOLDER        "logs"

#define CTS_JSON_FLAGS JSON_REAL_PRECISION(6)

/* Dies, with the cause in errno, unless the write succeeded. */
void cts_require_written(bool success, const char *path);

/* With its parents. */
void cts_folder_make(const char *folder);

bool cts_folder_has(const char *folder, const char *name);

/* Whether both paths exist, and lead to one file or folder. */
bool cts_is_same_file(const char *one, const char *other);

/* Removes the files that an earlier run rendered, and no others. */
void cts_folder_clear(const char *folder);
void cts_folder_remove(const char *folder, const char *name);

FILE *cts_folder_begin(const char *folder, const char *name);
void cts_folder_commit(const char *folder, const char *name, FILE *file);

void cts_folder_write_json(const char *folder, const char *name,
                           const json_t *value);

#endif
