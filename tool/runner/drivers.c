#include "runner/drivers.h"

#include "model/defects.h"
#include "runner/launch.h"

#include <stdlib.h>
#include <string.h>

/* One in so many cases runs beside all of UCX's modules, as a program does. */
#define ALL_MODULES_ONE_IN 100

/* These change the environment or the process, or judge its first calls. */
#define COLD_AREAS "config enum"

/* The ids of skips that follow from the iface alone. */
#define SKIPS_OF_ANY_MEMORY "no-config-key no-put-sgl single-iov"

static bool expects_defect(const cts_inventory_t *inventory,
                           const cts_entry_t *entry)
{
    const cts_registry_t *registry = cts_registry();

    for (size_t i = 0; i < registry->defect_count; ++i) {
        const cts_defect_t *defect = registry->defects[i];

        if (!defect->intermittent &&
            cts_defect_is_in(defect, &inventory->library) &&
            cts_defect_covers(defect, cts_entry_case_name(entry))) {
            return true;
        }
    }
    return false;
}

static bool can_run_warm(const cts_inventory_t *inventory,
                         const cts_entry_t *entry)
{
    const cts_case_t *test_case = entry->test_case;

    return !inventory->options->cold && (inventory->options->wrap == NULL) &&
           (inventory->cluster == NULL) &&
           !(test_case->flags &
             (CTS_OWN_PROCESSES | CTS_FORKS | CTS_INTERNAL)) &&
           (test_case->enter == NULL) && (test_case->trials == NULL) &&
           !cts_has_word(COLD_AREAS, test_case->area) &&
           !expects_defect(inventory, entry);
}

void cts_drivers_spare(const cts_inventory_t *inventory,
                       const cts_entry_t *entry, bool may_run_warm,
                       cts_job_t *job)
{
    const cts_instance_t *instance = &entry->instance;
    cts_task_t *task               = job->task;

    if (!cts_instance_uses_gpu(instance)) {
        bool is_sampled = cts_entry_seed(entry, 0) % ALL_MODULES_ONE_IN == 0;

        /* A case that forks or makes trouble would not survive a driver. */
        task->lists_all = (strcmp(entry->test_case->area, "ucp") == 0) ||
                          (is_sampled && (entry->test_case->enter == NULL) &&
                           (entry->test_case->trials == NULL) &&
                           !(entry->test_case->flags & CTS_FORKS));
        task->needs_no_gpu = !(is_sampled && task->lists_all) &&
                             !inventory->options->as_application;
    } else if (may_run_warm && can_run_warm(inventory, entry)) {
        /* A workload spreads its processes over the GPUs, and they stay there.
         */
        job->warm_key = 1 + (entry->test_case->layout != NULL);
    }
}

/* The same for entries that differ only in their kinds of memory. */
static char *skip_key(const cts_entry_t *entry)
{
    const cts_instance_t *instance = &entry->instance;

    return cts_format("%p %p %d %d %s", entry->dut, entry->test_case,
                      instance->op, instance->mode, instance->param);
}

void cts_drivers_note_skip(json_t *skips, const cts_entry_t *entry,
                           const cts_result_t *result)
{
    if ((result->status == CTS_SKIP) &&
        cts_has_word(SKIPS_OF_ANY_MEMORY, result->finding)) {
        char *key = skip_key(entry);

        json_object_set_new(skips, key,
                            json_pack("{ss ss}", "id", result->finding,
                                      "reason", result->reason));
        free(key);
    }
}

bool cts_drivers_repeat_skip(const json_t *skips, cts_entry_t *entry)
{
    char *key          = skip_key(entry);
    const json_t *skip = json_object_get(skips, key);

    free(key);
    if ((skip == NULL) || !cts_instance_uses_gpu(&entry->instance)) {
        return false;
    }
    CTS_COPY(entry->skip_id, cts_json_get_text(skip, "id"));
    entry->skip = cts_format("%s", cts_json_get_text(skip, "reason"));
    return true;
}

void cts_drivers_compare(cts_result_t *alone, cts_result_t *warm)
{
    if (cts_status_is_red(warm->status, false) &&
        !cts_status_is_red(alone->status, false)) {
        alone->after_others = cts_result_text(
                alone, "%s: %s", cts_status_name(warm->status), warm->reason);
    }
    cts_result_free(warm);
}
