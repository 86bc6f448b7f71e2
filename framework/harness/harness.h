/*
 * What a rank process does around the body of a case. It uses all the other
 * folders of the framework, and none of them uses it.
 */
#ifndef CTS_HARNESS_H
#define CTS_HARNESS_H

#include "traffic/transfer.h"

#define PROBE(_body, _ranks) \
    CTS_CASE(_body, .area = "probe", .setup = CTS_SETUP_NOTHING, \
             .flags = CTS_INTERNAL, .ranks = (_ranks))

/* Runs once in the spawner. */
void cts_preload(void);

/* Keeps UCX from loading the modules that start a GPU's driver, unless the user
 * has chosen its modules. */
void cts_modules_spare_gpus(void);

/* Before the first job of a process, and after each. */
void cts_warm_save(void);
void cts_warm_restore(void);

/* Each takes the first of the local ranks. */
void cts_setup(cts_t *t);
void cts_teardown(cts_t *t);

#endif
