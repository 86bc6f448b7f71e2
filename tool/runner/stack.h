/* The stacks that ranks have written to their output. */
#ifndef CTS_STACK_H
#define CTS_STACK_H

#include "model/finding.h"
#include "results/result.h"

/* Takes all stacks out of the log. That of this rank becomes the result's. If
 * `is_local`, the files of this host give it more names, and lines. */
void cts_stack_take(cts_result_t *result, char *log, unsigned rank,
                    bool is_local);

/* Gives a crash the fact `assertion`, if the log shows that one has failed. */
void cts_note_assertion(cts_finding_t *crash, const char *log, size_t length);

#endif
