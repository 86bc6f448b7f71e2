/*
 * Counts the bytes that UCP sends, puts and gets over one transport. When UCP
 * also has a helper transport, that shows which of the two did the work.
 */
#ifndef TESTS_UCP_METER_H
#define TESTS_UCP_METER_H

#include <uct-cts/core.h>

/* Meters the ifaces of this transport that the process opens from now on. */
void meter_start(const char *tl);

uint64_t meter_bytes(void);

#endif
