/*
 * Describes, as JSON, the system that a run was made on and its resources.
 */
#ifndef CTS_MANIFEST_H
#define CTS_MANIFEST_H

#include "results/result.h"
#include "runner/inventory.h"

json_t *cts_manifest(const cts_inventory_t *inventory);

/* One resource, with its capabilities and limits if it was opened. */
json_t *cts_describe_resource(const cts_inventory_t *inventory,
                              const cts_resource_t *resource);

/* What the transport has found out about the device. */
json_t *cts_describe_details(const cts_resource_t *resource);

/* Sets the members `settings` and `config_files`. */
void cts_describe_configuration(json_t *ucx, const cts_inventory_t *inventory);

/* Adds the host, and what its environment changes about UCX, to a manifest that
 * has its "ucx" member. */
void cts_describe_system(json_t *manifest, const cts_inventory_t *inventory);

#endif
