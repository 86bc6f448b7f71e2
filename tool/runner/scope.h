/*
 * Tells a case that is missing from one that was not asked for.
 */
#ifndef CTS_SCOPE_H
#define CTS_SCOPE_H

#include "runner/inventory.h"

/* Whether the options would select a case of this name, if this host and this
 * build had it. The device may be `*`. --rule is not considered. */
bool cts_scope_covers(const cts_inventory_t *inventory, const char *name);

#endif
