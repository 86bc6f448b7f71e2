/*
 * What changed between two runs: manifest, capabilities, verdicts and speed.
 */
#ifndef CTS_COMPARE_H
#define CTS_COMPARE_H

#include "results/result.h"

/* Each run is a folder, a results.json or a perf.json. Prints the differences,
 * those in speed only beyond the tolerance, and gives the number of cases that
 * got worse. */
size_t cts_compare_runs(const char *before, const char *after,
                        double tolerance_percent);

/* Each of these adds a line for each difference to a JSON array. `pairs` is
 * from cts_devices_pair(). */
void cts_compare_manifests(json_t *lines, const json_t *before,
                           const json_t *after);
void cts_compare_resources(json_t *lines, const json_t *before,
                           const json_t *after, const json_t *pairs);
void cts_compare_perf(json_t *lines, const json_t *before, const json_t *after,
                      double tolerance_percent);

#endif
