/* The names that --require takes. */
#include "runner/plan.h"

#include "entity/memory/kinds.h"

#include <stdlib.h>
#include <string.h>

void cts_needs_check_names(const cts_list_t *required)
{
    char *choices = NULL;

    for (const cts_capability_t *c = cts_capabilities; c->name != NULL; ++c) {
        cts_add_word(&choices, ", ", c->name);
    }
    for (cts_op_t op = CTS_AM_SHORT; op < CTS_OP_LAST; ++op) {
        cts_add_word(&choices, ", ", cts_op_info(op)->name);
    }
    for (size_t i = 0; cts_memory_kinds[i] != NULL; ++i) {
        cts_add_word(&choices, ", ", cts_memory_kinds[i]->name);
    }
    for (size_t i = 0; i < required->count; ++i) {
        if (!cts_has_word(choices, required->items[i])) {
            cts_die("--require knows no '%s'; the choices are: %s",
                    required->items[i], choices);
        }
    }
    free(choices);
}

bool cts_needs_has(const cts_inventory_t *inventory, const cts_dut_t *dut,
                   const char *name)
{
    const cts_resource_t *resource = &dut->resource;

    for (size_t i = 0; cts_memory_kinds[i] != NULL; ++i) {
        if (strcmp(cts_memory_kinds[i]->name, name) == 0) {
            return (inventory->memory_absent[i] == NULL) &&
                   cts_memory_applies(resource, cts_memory_kinds[i]);
        }
    }
    return cts_resource_has_named(resource, name);
}
