/*
 * Whether a use of freed memory crashes is a matter of chance. In quarantine,
 * what UCT frees is poisoned and kept, so that each run goes the same way.
 */
#ifndef UCP_QUARANTINE_H
#define UCP_QUARANTINE_H

void quarantine_begin(void);

/* Frees all that was kept. */
void quarantine_end(void);

#endif
