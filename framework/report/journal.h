/*
 * The output folder. Results go to a journal as they come, a line each;
 * results.json is streamed from it at the end and renamed into place.
 */
#ifndef CTS_JOURNAL_H
#define CTS_JOURNAL_H

#include "report/result.h"

#define CTS_RESULTS_FORMAT 1

typedef struct cts_journal cts_journal_t;

/* Creates the folder. All of these die if they cannot write. */
cts_journal_t *cts_journal_open(const char *folder, json_t *manifest,
                                uint64_t seed);

/* results.json lists the cases by this index. */
void cts_journal_add(cts_journal_t *journal, size_t index,
                     const json_t *result);

void cts_journal_close(cts_journal_t *journal, bool complete);

#endif
