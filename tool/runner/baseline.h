/*
 * A baseline is what an earlier run found. Against it, only what got worse is
 * red.
 */
#ifndef CTS_BASELINE_H
#define CTS_BASELINE_H

#include "results/results.h"
#include "runner/inventory.h"

/* Lines with wildcards other than a `*` for the device are tried one by one. */
#define CTS_BASELINE_GLOBS_MAX 1000

typedef struct cts_baseline cts_baseline_t;

/* Reads a results.json, a folder with one, or `name,status` lines. Dies, with
 * the file, line and cause, if it is malformed. */
cts_baseline_t *cts_baseline_load(const char *path,
                                  const cts_options_t *options);
void cts_baseline_free(cts_baseline_t *baseline);

/* Where a transport had one device and has one now, they are taken for the
 * same, whatever their names. */
void cts_baseline_pair_devices(cts_baseline_t *baseline,
                               const json_t *manifest);

/* Changes the status and reason of a result according to the baseline. A
 * replayed result that was changed before stays as it is. */
void cts_baseline_apply(cts_baseline_t *baseline, cts_result_t *result);

/* Call it after the last result. Reports a failure for each case that passed in
 * the baseline, that the options select, and that this run lacks. */
void cts_baseline_find_missing(cts_baseline_t *baseline,
                               const cts_inventory_t *inventory,
                               cts_on_result_t on_result, void *arg);

/* Borrowed: sentences on what got better, and on what matched nothing. */
json_t *cts_baseline_notes(const cts_baseline_t *baseline);

#endif
