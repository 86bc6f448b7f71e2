/*
 * Makes each of two ranks a host, in a network namespace of its own. The device
 * MAIN_DEVICE joins the two, and no device leads anywhere else.
 */
#ifndef CTS_TESTS_HOSTS_H
#define CTS_TESTS_HOSTS_H

#include <uct-cts/scenario.h>

#define MAIN_DEVICE "eth0"

/* The part of the descriptor of a case whose parameter names a shape. */
#define ON_TWO_HOSTS(_flags) \
    .enter      = hosts_enter, CTS_SCENARIO(CTS_NEEDS_PEER | (_flags)), \
    .needs.also = "scenario one-host ip-loopback"

void hosts_enter(cts_t *t);

/* Runs lines of `ip -batch` on the rank's host. */
void hosts_configure(const char *commands);

/* The instance's transport on a device of the rank's host, or NULL if it is not
 * offered there. It lasts until the next call. */
const cts_resource_t *hosts_resource(cts_t *t, const char *device);

#endif
