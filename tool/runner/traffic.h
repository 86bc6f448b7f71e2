/*
 * Where a transport passes no traffic at all, each case would wait out its time
 * and none would say why. So the runner tries one message, has the transport
 * explain a failure, and leaves out the cases that need that path.
 */
#ifndef CTS_TRAFFIC_H
#define CTS_TRAFFIC_H

#include "runner/plan.h"

#include <jansson.h>

/* In each call, `paths` is an object that remembers what has been found. */

/* For free(): why the entry need not be started, or NULL. */
char *cts_traffic_excuse(json_t *paths, const cts_inventory_t *inventory,
                         const cts_entry_t *entry);

/* Tries the entry's path, and gives a job whose finding says why it is dead, or
 * NULL. Before a case has failed, only a transport that can diagnose is tried,
 * and only once. */
cts_job_t *cts_traffic_check(json_t *paths, const cts_inventory_t *inventory,
                             const cts_entry_t *entry, bool has_failed);

#endif
