/*
 * What a rank process does around the body of a case. It uses all the other
 * folders of the framework, and none of them uses it.
 */
#ifndef CTS_HARNESS_H
#define CTS_HARNESS_H

#include "traffic/transfer.h"

/* Runs once in the spawner. */
void cts_preload(void);

/* Each takes the first of the local ranks. */
void cts_setup(cts_t *t);
void cts_teardown(cts_t *t);

#endif
