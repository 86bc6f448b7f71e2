/*
 * Keeps one fault from flooding a run. Once a case has shown that a resource
 * does not open, that a slot is NULL or that an operation hangs, the cases that
 * depend on it are not run.
 */
#ifndef CTS_FALLOUT_H
#define CTS_FALLOUT_H

#include "runner/plan.h"

/* `shown` is a JSON object in which these functions keep what has been shown.
 * This one takes each result, and gives the one to report in its place. */
cts_result_t *cts_fallout_judge(json_t *shown, const cts_inventory_t *inventory,
                                const cts_entry_t *entry, cts_result_t *result);

/* The operations that have hung on the entry's resource, as CTS_BIT(op). */
uint64_t cts_fallout_hung_ops(const json_t *shown, const cts_entry_t *entry);

/* The result of an entry that is not run, for this reason. */
cts_result_t *cts_fallout_skip(const cts_inventory_t *inventory,
                               const cts_entry_t *entry, const char *why);

#endif
