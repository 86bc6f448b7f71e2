/*
 * Whether this process has loaded the UCX, cmocka and jansson that it was built
 * with. LD_LIBRARY_PATH can bring other copies.
 */
#ifndef CTS_LIBRARIES_H
#define CTS_LIBRARIES_H

#include <jansson.h>

/* Adds a notice if another copy is loaded. */
void cts_libraries_notice(json_t *notices);

/* The mpirun of Open MPI 5 puts its own folder in LD_LIBRARY_PATH. If that has
 * brought another copy, this starts the command again without the folder. */
void cts_libraries_leave_open_mpi(char **argv);

#endif
