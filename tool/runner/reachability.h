/*
 * If a transport passes no traffic at all, each case would wait out its time
 * and none would say why. So the runner tries one message, has the transport
 * explain a failure, and skips the other cases between the same devices and
 * hosts.
 */
#ifndef CTS_REACHABILITY_H
#define CTS_REACHABILITY_H

#include "runner/plan.h"

/* For free(): why the entry is skipped, or NULL. Sets its `skip_id`. `cache` is
 * a JSON object in which cts_reachability_check() keeps what it has found. */
char *cts_reachability_skip(json_t *cache, const cts_inventory_t *inventory,
                            cts_entry_t *entry);

/* Sends one message between the entry's ranks. Gives NULL if it arrives, or
 * else a job whose finding says why not. Until a case has failed, it tries only
 * transports that have a `diagnose` function, and each only once. */
cts_job_t *cts_reachability_check(json_t *cache,
                                  const cts_inventory_t *inventory,
                                  const cts_entry_t *entry, bool has_failed);

#endif
