/*
 * What follows the cases of a qualification: the parts of the soak, which share
 * its time, and the performance sweep. Each adds its results to the session.
 */
#ifndef CTS_SOAK_H
#define CTS_SOAK_H

#include "qualify/list.h"
#include "runner/session.h"

typedef struct cts_soak {
    cts_session_t *session; /* Its plan has run */
    const cts_dut_t *dut;
    uint64_t seed;
    double seconds;
} cts_soak_t;

typedef struct cts_soak_part {
    const char *name; /* "area/name": it adds at least a result of this name */
    void (*run)(const cts_soak_t *soak);
} cts_soak_part_t;

/* Ends with a NULL name. */
extern const cts_soak_part_t cts_soak_parts[];

/* Runs the parts that the list has, until a signal comes. */
void cts_soak_run(const cts_soak_t *soak, const cts_case_list_t *list);

#endif
