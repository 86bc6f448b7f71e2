/*
 * Device names differ between hosts and releases. This tells which device of an
 * earlier run stands for which of a later one.
 */
#ifndef CTS_DEVICES_H
#define CTS_DEVICES_H

#include "results/result.h"

/* Maps "tl/device" of one manifest to that of the other, for each transport of
 * which both selected a single device and name it differently. */
json_t *cts_devices_pair(const json_t *from, const json_t *to);

/* For free(): a name that starts with "tl/device", as the map calls it. */
char *cts_devices_rename(const json_t *pairs, const char *name);

#endif
