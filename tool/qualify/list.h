/*
 * A case list says which cases a qualification requires, and which skips are
 * justified. A released list never changes, and is read against the manifest
 * alone, so any later release can check a claim without the hardware.
 */
#ifndef CTS_LIST_H
#define CTS_LIST_H

#include "results/result.h"

/* In a skip row: a build for an older UCX may lack the case. */
#define CTS_NOT_BUILT "(not built for this UCX)"

typedef struct cts_case_list {
    char *version; /* Of an unofficial list, the name of its file */
    bool official;
    uint64_t digest;
    json_t *needs; /* Words, by "area/case[/parameter...]" */
    json_t *skips; /* The values of the skip rows, by "area/case" or "*" */
    json_t *texts; /* The reasons that list 1 expects, by skip id */
} cts_case_list_t;

/* A version that is built in, or the path of a draft; NULL for the latest. */
cts_case_list_t cts_case_list_load(const char *name);
void cts_case_list_free(cts_case_list_t *list);

/* List 1 judges all must rules as one claim. */
bool cts_case_list_has_claims(const cts_case_list_t *list);

/* The needs in the row of an instance, or NULL if there is no such row. `rest`
 * is the instance's name without its transport and device. */
const char *cts_case_list_find(const cts_case_list_t *list, const char *rest);

/* Whether a row is meant for this resource of the manifest, and its tier. */
bool cts_row_applies(const char *needs, const json_t *manifest,
                     const json_t *resource);

/* Whether the manifest shows that the resource lacks one of a row's needs. */
bool cts_row_is_unmet(const char *needs, const json_t *manifest,
                      const json_t *resource);

/* Whether a skip row of the result's case accepts this skip. */
bool cts_case_list_allows(const cts_case_list_t *list,
                          const cts_result_t *skip);

bool cts_case_list_allows_absence(const cts_case_list_t *list,
                                  const char *rest);

#endif
