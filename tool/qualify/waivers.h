/*
 * Waivers: what a vendor admits to, each with a reason. One names a known
 * defect, a rule, or a glob of cases.
 */
#ifndef CTS_WAIVERS_H
#define CTS_WAIVERS_H

#include "results/result.h"

/* Each waiver is tried on each failure, so their number is bounded. */
#define CTS_WAIVERS_MAX 1000

/* An array of objects with "what", "reason" and "line". Dies, with the file,
 * line and cause, if the file is malformed. */
json_t *cts_waivers_load(const char *path);

/* Counts the result in the "cases" of each waiver that covers it, and tells
 * whether there was one. `defect` is the id in question, or NULL. */
bool cts_waivers_apply(json_t *waivers, const cts_result_t *result,
                       const char *defect);

#endif
