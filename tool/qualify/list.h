/*
 * A case list says which cases a qualification requires, and what excuses a
 * resource from each. A released list never changes, and is read against the
 * manifest alone, so any later release can check a claim without the hardware.
 */
#ifndef CTS_LIST_H
#define CTS_LIST_H

#include "results/result.h"

/* The reason by which a list lets a case be absent from an older UCX's build.
 */
#define CTS_NOT_BUILT "(not built for this UCX)"

typedef struct cts_case_list {
    char *version; /* Of an unofficial list, the name of its file */
    bool official;
    uint64_t digest;
    json_t *needs; /* Words, by "area/case[/parameter...]" */
    json_t *skips; /* Globs of the reasons that a body may give, by area/case */
} cts_case_list_t;

/* A version that is built in, or the path of a draft; NULL for the latest. */
cts_case_list_t cts_case_list_load(const char *name);
void cts_case_list_free(cts_case_list_t *list);

/* The needs of the row that this part of a name is, or repeats; or NULL. */
const char *cts_case_list_find(const cts_case_list_t *list, const char *rest);

/* Whether a row is meant for this resource of the manifest, and its tier. */
bool cts_needs_apply(const char *needs, const json_t *manifest,
                     const json_t *resource);

/* Whether the manifest shows that the resource lacks one of them. */
bool cts_needs_excuse(const char *needs, const json_t *manifest,
                      const json_t *resource);

/* Whether the case may skip for this reason, which no manifest can show. */
bool cts_case_list_allows(const cts_case_list_t *list, const char *rest,
                          const char *reason);

#endif
