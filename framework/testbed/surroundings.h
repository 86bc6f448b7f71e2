/*
 * The namespaces and the user of a process. Two ranks that differ in one of
 * them have a boundary between them.
 */
#ifndef CTS_SURROUNDINGS_H
#define CTS_SURROUNDINGS_H

#include <stdint.h>

#define CTS_BOUNDARY_MAX 48

typedef struct cts_surroundings {
    uint64_t namespaces[5];
    uint64_t uid;
} cts_surroundings_t;

cts_surroundings_t cts_surroundings(void);

/* If this process has other surroundings, names the differences, as in
 * "user+pid". */
void cts_surroundings_compare(const cts_surroundings_t *other,
                              char boundary[CTS_BOUNDARY_MAX]);

#endif
