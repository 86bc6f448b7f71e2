/*
 * The lengths that CTS_FOR_SIZES visits: where transports change their code
 * path, and some that nobody would think of.
 */
#ifndef CTS_SIZES_H
#define CTS_SIZES_H

#include "util/util.h"

#include <uct-cts/resource.h>

/* An ascending array for free(), within the limits and with both of them.
 * `attr` supplies the limits of the other forms, which are seams too. */
size_t *cts_sizes_choose(const cts_limits_t *limits,
                         const uct_iface_attr_t *attr, uint64_t seed,
                         size_t *count);

#endif
