/*
 * Looks into a sequence that failed, by playing it again and again: shrinks it,
 * and tells a hang from a slow machine.
 */
#ifndef CTS_INQUIRY_H
#define CTS_INQUIRY_H

#include "explore/trial.h"

/* The functions keep the three in step, and give up once a signal has come. */
typedef struct cts_inquiry {
    const cts_inventory_t *inventory;
    const cts_target_t *target;
    cts_sequence_t sequence;
    cts_job_t *failure; /* The caller frees the last one */
} cts_inquiry_t;

/* Also moves it to the default configuration, if it needs no variant. */
void cts_inquiry_shrink(cts_inquiry_t *inquiry);

/* Whether it fails in the same way with all the patience of a replay. */
bool cts_inquiry_confirm(cts_inquiry_t *inquiry);

#endif
