/* Hands a known defect over to a maintainer: a report, and a program if it has
 * one. */
#ifndef CTS_REPRODUCE_H
#define CTS_REPRODUCE_H

#include "explore/sequence.h"
#include "runner/inventory.h"

#define CTS_PROGRAM_FILE  "reproducer.c"
#define CTS_SEQUENCE_FILE "reproducer.seq"
#define CTS_REPORT_FILE   "report.md"

typedef struct cts_reproduction {
    const char *id;
    const json_t *defect; /* From the catalog */
    const cts_inventory_t *inventory;
    const cts_sequence_t *sequence; /* Or NULL */
    char *program;                  /* Or NULL */

    /* What this host showed. */
    char *name; /* Of the case that was repeated, or NULL if there is none */
    cts_result_t *result; /* The first with the defect, or NULL */
    unsigned runs;
    unsigned showings;
} cts_reproduction_t;

/* Writes the files, after running the defect's case this often. Dies if there
 * is no such defect. */
void cts_reproduce(const char *id, cts_options_t *options, unsigned runs);

/* Finds a case that shows the defect, and repeats it. */
void cts_reproduction_observe(cts_reproduction_t *reproduction, unsigned runs);

void cts_reproduction_write_report(FILE *out,
                                   const cts_reproduction_t *reproduction);

#endif
