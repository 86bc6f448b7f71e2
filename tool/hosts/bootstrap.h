/*
 * How the other agents connect to the first. It sends a token on each new
 * connection, so that no agent gives the secret to a stranger, and keeps only
 * the connections that answer with the secret. Token and secret come through
 * the launcher.
 */
#ifndef CTS_BOOTSTRAP_H
#define CTS_BOOTSTRAP_H

#include "util/util.h"

#define CTS_SECRET_SIZE 33 /* 128 bits in hexadecimal, terminated */

typedef struct cts_bootstrap {
    int listener; /* At the first agent */
    char port[8];
    char addresses[2048]; /* Numeric, separated by spaces */
    char token[CTS_SECRET_SIZE];
    char secret[CTS_SECRET_SIZE];
} cts_bootstrap_t;

typedef struct cts_auth {
    char secret[CTS_SECRET_SIZE];
    uint32_t host;
} cts_auth_t;

/* Listens, and fills in the addresses of this interface or, if it is NULL, of
 * all but loopback. */
void cts_bootstrap_listen(cts_bootstrap_t *bootstrap, const char *interface);

/* Accepts the hosts from 1 on into `fds`, and closes the listener. A host that
 * has not connected in time, or before a signal, gets -1. */
void cts_bootstrap_accept(cts_bootstrap_t *bootstrap, int *fds, unsigned hosts,
                          double seconds);

/* Drops the addresses that this host has too, such as a container bridge's,
 * because any local user could listen there. */
void cts_bootstrap_drop_own_addresses(cts_bootstrap_t *bootstrap);

/* Tries all addresses at once. Gives -1, with errno set, if none answers. */
int cts_bootstrap_connect(const cts_bootstrap_t *bootstrap, unsigned host,
                          double seconds);

#endif
