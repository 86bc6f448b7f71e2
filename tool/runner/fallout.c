#include "runner/fallout.h"

#include "runner/verdict.h"

#include <stdlib.h>
#include <string.h>

/* One time-out may be due to the case. */
#define HANGS_TOLERATED 2

static json_t *record_of(json_t *shown, const cts_entry_t *entry, bool create)
{
    const cts_resource_t *resource = &entry->dut->resource;
    char *key = cts_format("%d %s/%s", resource->resource_type, resource->tl,
                           resource->device);
    json_t *record = json_object_get(shown, key);

    if ((record == NULL) && create) {
        json_object_set_new_nocheck(shown, key, record = json_object());
    }
    free(key);
    return record;
}

cts_result_t *cts_fallout_skip(const cts_inventory_t *inventory,
                               const cts_entry_t *entry, const char *why)
{
    cts_entry_t skipped = *entry;
    cts_result_t *result;

    skipped.skip = cts_format("not run: %s", why);
    CTS_COPY(skipped.skip_id, CTS_NOT_RUN);
    result = cts_verdict(inventory, &skipped, NULL);
    free(skipped.skip);
    return result;
}

static void note_hang(json_t *record, const cts_result_t *result)
{
    char op[CTS_WORD_MAX];

    if (cts_result_fact(result, "op", op)) {
        cts_json_count(record, op);
    }
}

cts_result_t *cts_fallout_judge(json_t *shown, const cts_inventory_t *inventory,
                                const cts_entry_t *entry, cts_result_t *result)
{
    const cts_options_t *options = inventory->options;
    bool lacks_slot =
            (entry->skip != NULL) && (strcmp(entry->skip_id, CTS_NOT_RUN) == 0);
    json_t *record;

    if (!lacks_slot && !cts_status_is_red(result->status, false)) {
        return result;
    }
    record = record_of(shown, entry, true);
    if (lacks_slot) {
        /* The filters may have left out the case that says so. */
        if (cts_json_count(record, "null-slot") == 1) {
            cts_verdict_null_slot(inventory, entry, result);
        }
    } else if (options->baseline != NULL) {
        return result; /* It expects each failure by name */
    } else if ((cts_json_count(record, result->finding) > 1) && result->probe) {
        cts_result_free(result);
        return cts_fallout_skip(inventory, entry, "the resource does not open");
    } else if (!options->full_waits &&
               ((result->status == CTS_TIMEOUT) ||
                cts_facts_match("waited=*", result->facts))) {
        note_hang(record, result);
    }
    return result;
}

uint64_t cts_fallout_hung_ops(const json_t *shown, const cts_entry_t *entry)
{
    const json_t *record = record_of((json_t *)shown, entry, false);
    uint64_t ops         = 0;

    for (cts_op_t op = CTS_AM_SHORT; (record != NULL) && (op < CTS_OP_LAST);
         ++op) {
        if (json_integer_value(json_object_get(
                    record, cts_op_info(op)->name)) >= HANGS_TOLERATED) {
            ops |= CTS_BIT(op);
        }
    }
    return ops;
}
