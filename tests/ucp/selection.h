/*
 * What UCP can use a transport for, and how it is confined to the one under
 * test.
 */
#ifndef TESTS_UCP_SELECTION_H
#define TESTS_UCP_SELECTION_H

#include <ucp/api/ucp.h>
#include <uct-cts/core.h>

/* Whether the transport offers active messages in any form. If not, UCP needs
 * a helper transport for its own messages. */
bool selection_has_messages(const cts_resource_t *resource);

/* False where UCP is left to pick its transports, as in `doctor`. */
bool selection_is_confined(const cts_resource_t *resource);

bool selection_duplicates(const cts_resource_t *resource);

/* Leaves UCP the instance's transport and device, and the least helpers.
 * `listens_on` is the network interface of a listener, or NULL. */
void selection_confine(const cts_instance_t *instance, const char *listens_on,
                       ucp_config_t *config);

/* ucp_config_modify(), for a key that each release has. */
void selection_set(ucp_config_t *config, const char *key, const char *value);

/* Why UCP would pass over a transport with these attributes, as far as they
 * show it. */
const char *selection_obstacle(const cts_resource_t *resource);

#endif
