/*
 * The rules and the known defects as JSON. results.json holds both, so that it
 * can be read and judged without the release that wrote it.
 */
#ifndef CTS_RESULTS_CATALOG_H
#define CTS_RESULTS_CATALOG_H

#include "results/json.h"

/* Each is an object by id. docs/results.md describes the members. */
json_t *cts_catalog_rules(void);
json_t *cts_catalog_defects(void);

/* Whether an application can meet the defect under the manifest's settings. */
bool cts_catalog_can_harm(const json_t *defect, const json_t *manifest);

/* The ids of the defects in `hits` that can spoil an application's data or end
 * it under the manifest's settings, the worst first. */
json_t *cts_catalog_harmful(const json_t *defects, json_t *hits,
                            const json_t *manifest);

#endif
