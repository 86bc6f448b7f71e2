/*
 * Derives a qualification's verdict from a folder's results. `qualify` writes
 * it down, and `verify` derives it again and compares.
 */
#ifndef CTS_JUDGE_H
#define CTS_JUDGE_H

#include "qualify/list.h"

#define CTS_CONFORMANT        "conformant"
#define CTS_WITH_WAIVERS      "conformant with waivers"
#define CTS_NOT_CONFORMANT    "not conformant"
#define CTS_THRESHOLDS_MISSED "missed"

/* The members of qualification.json that follow from the results, the list and
 * the waivers, as docs/qualification.md describes them. */
json_t *cts_judge(const char *folder, const cts_case_list_t *list,
                  const json_t *waivers, bool with_resilience);

/* The member "soak" of results.json: its seconds and its seed. */
#define CTS_SOAK_FORMAT "%g s from seed %lld"

/* What the verdict on a run with this head depends on, besides the device. */
json_t *cts_conditions(const json_t *head);
void cts_print_conditions(const json_t *qualification);

/* The members of "thresholds". */
#define CTS_MIN_BANDWIDTH "min_bandwidth_gbs"
#define CTS_MAX_LATENCY   "max_latency_us"

/* Adds "misses", and "performance": "met", CTS_THRESHOLDS_MISSED, or that there
 * are no thresholds. `perf` may be NULL. */
void cts_judge_performance(json_t *found, const json_t *perf,
                           const json_t *thresholds);

/* The verdict is the last line. */
void cts_print_qualification(const json_t *qualification);

#endif
