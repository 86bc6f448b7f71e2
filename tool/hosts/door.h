/*
 * How the other agents connect to the first. The first greets each caller with
 * the job's token, so that nobody tells the secret to a stranger, and lets in
 * only those who answer with the secret. Both come through the launcher.
 */
#ifndef CTS_DOOR_H
#define CTS_DOOR_H

#include "util/util.h"

#define CTS_SECRET_SIZE 33 /* 128 bits in hexadecimal, terminated */

typedef struct cts_door {
    int listener; /* At the first agent */
    char port[8];
    char addresses[2048]; /* Numeric, separated by spaces */
    char token[CTS_SECRET_SIZE];
    char secret[CTS_SECRET_SIZE];
} cts_door_t;

typedef struct cts_knock {
    char secret[CTS_SECRET_SIZE];
    uint32_t host;
} cts_knock_t;

/* Listens, and offers the addresses of this interface or, if it is NULL, of all
 * but loopback. */
void cts_door_open(cts_door_t *door, const char *interface);

/* Fills in the descriptors of the hosts from 1 on, and closes the door. Those
 * that have not come in time, or before a signal, stay -1. */
void cts_door_admit(cts_door_t *door, int *fds, unsigned hosts, double seconds);

/* Drops the addresses that this host has too, as of a container bridge: any
 * local user could answer there. */
void cts_door_drop_own_addresses(cts_door_t *door);

/* Tries all addresses at once. Gives -1, with errno set, if none answers. */
int cts_door_enter(const cts_door_t *door, unsigned host, double seconds);

#endif
