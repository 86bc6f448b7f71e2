/*
 * results.json and the other JSON files of a folder. The cases are read one at
 * a time, so that memory does not grow with their number.
 */
#ifndef CTS_RESULTS_H
#define CTS_RESULTS_H

#include "results/input.h"
#include "results/result.h"

#define CTS_RESULTS_FORMAT 1
#define CTS_RESULTS_MAX    (1024 * CTS_MIB)

/* The suite's version and its commit, such as "0.2.0+1a2b3c4". */
extern const char cts_version[];

/* The members that precede the cases. The rules and known defects are among
 * them, so that a report needs neither this release nor its plugins. */
json_t *cts_results_head(json_t *manifest, uint64_t seed);

/* Borrows the result. */
typedef void (*cts_on_result_t)(void *arg, cts_result_t *result);

/* Gives all members but the cases. Dies, with the cause, if the file is cut
 * short, malformed or of a newer format. All texts come out printable. */
json_t *cts_results_read(cts_input_t *input, cts_on_result_t on_result,
                         void *arg);

/* As cts_results_read(), but also accepts a perf.json. */
json_t *cts_results_read_any(cts_input_t *input, cts_on_result_t on_result,
                             void *arg);

/* As cts_results_read(), for the results.json of a folder. */
json_t *cts_results_read_folder(const char *folder, cts_on_result_t on_result,
                                void *arg);

/* A file that has a format number and no cases; NULL if it is not there. */
json_t *cts_results_read_other(const char *folder, const char *name);

/* For free(): the results.json of a folder, or else the path itself. */
char *cts_results_locate(const char *path);

/* A member of a file's head, as for cts_json_at(), and the words for a run that
 * differs in it. Lists of them end with a NULL path. */
typedef struct cts_run_trait {
    const char *path;
    const char *other;
} cts_run_trait_t;

/* The words for the first thing that keeps two runs from being parts of one, or
 * NULL. `more` adds to the traits that always count. */
const char *cts_results_difference(const json_t *head, const json_t *other,
                                   const cts_run_trait_t *more);

void cts_results_check_format(const json_t *head, const char *path);

#endif
