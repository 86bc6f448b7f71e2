/* The C expression that posts one operation in a reproducer. */
#ifndef CTS_WRITE_CALL_H
#define CTS_WRITE_CALL_H

#include "explore/sequence.h"

#define CTS_PROGRAM_OPERAND UINT64_C(0x9c3a5c69f0e1d2b5)

/* The bytes that the step's operation moves. */
size_t cts_step_length(const cts_step_t *step);

/* The word that a reproducer's remote buffer starts with at this offset. */
uint64_t cts_first_word(size_t offset, size_t width);

/* For free(). `at` is an expression for the offset in both buffers, and `first`
 * its first value. The call gives a status or a length. */
char *cts_write_call(const cts_step_t *step, const char *at, size_t first);

#endif
