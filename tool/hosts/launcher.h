/*
 * All that the agents need of mpirun or srun: their ranks, and one exchange of
 * a text from each to all. Each call dies if it fails.
 */
#ifndef CTS_LAUNCHER_H
#define CTS_LAUNCHER_H

#include "util/util.h"

void cts_launcher_open(unsigned *rank, unsigned *size);

/* Returns when every agent has published. */
void cts_launcher_publish(const char *text);

/* What that agent published, for free(). */
char *cts_launcher_read(unsigned rank);

void cts_launcher_close(void);

#endif
