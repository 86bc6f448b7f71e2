/*
 * What the files of the core share: the two ends of the stack of layers, and
 * the record of which handles belong to the chosen transport.
 */
#ifndef FAULT_CORE_H
#define FAULT_CORE_H

#include "fault.h"

#include <pthread.h>

#define FAULT_PUBLIC __attribute__((visibility("default")))

typedef struct fault_task fault_task_t;

typedef struct fault_iface_private {
    fault_iface_t public;
    uct_iface_ops_t ops; /* The transport's own */
    pthread_mutex_t lock;
    fault_task_t *tasks;
    uct_worker_cb_id_t tasks_id;
    uct_worker_cb_id_t progress_id;
} fault_iface_private_t;

/* UCX's exported functions; the bottom of the stack, which keeps the records
 * and calls UCX; and the top, where the program's calls enter. */
extern fault_calls_t fault_real, fault_bottom, fault_top;

/* Where `receive` and `error` enter the stack, and where they leave it. */
extern fault_calls_t fault_upward;

_Noreturn void fault_die(const char *format, ...)
        __attribute__((format(printf, 1, 2)));

/* Whether the layers apply to a transport or component of this name. */
bool fault_is_chosen_name(const char *name);

/* Each sets its part of fault_bottom. */
void fault_exports_init(void);
void fault_iface_init(void);
void fault_ops_init(void);
void fault_slots_init(void);

/* Leads the operations that some layer hooks into the stack. */
void fault_ops_patch(uct_iface_ops_t *ops);

/* The same for UCX's internal tables. A handle gets its table back before it
 * is closed. */
void fault_slots_patch_iface(uct_iface_h iface);
void fault_slots_patch_md(uct_md_h md);
void fault_slots_patch_component(uct_component_h component);
void fault_slots_restore(const void *handle);

void fault_choose(const void *handle);
bool fault_has_state(const void *owner, const void *handle);
void fault_drop_tasks(fault_iface_private_t *own);

static inline fault_iface_private_t *fault_private(uct_iface_h iface)
{
    return (fault_iface_private_t *)fault_iface(iface);
}

/* One line for each layer, its fields separated by tabs. */
FAULT_PUBLIC void uct_faults_print(FILE *file);

#endif
