/*
 * Checks the folder of a qualification, with no hardware and without UCX.
 */
#ifndef CTS_VERIFY_H
#define CTS_VERIFY_H

#include <stdbool.h>

/* Prints what is wrong with the folder, or else its verdict. `draft` is the
 * file of the unofficial list that the reader accepts, or NULL. */
bool cts_verify(const char *folder, const char *draft);

#endif
