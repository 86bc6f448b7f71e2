#include "runner/plan.h"

#include "entity/memory/kinds.h"

#include <stdlib.h>
#include <string.h>

static char *lacks_flag(const cts_case_t *test_case,
                        const cts_resource_t *resource)
{
    const uint64_t needed[] = {[CTS_FLAGS_IFACE] = test_case->needs.iface,
                               [CTS_FLAGS_EVENT] = test_case->needs.event,
                               [CTS_FLAGS_MD]    = test_case->needs.md,
                               [CTS_FLAGS_COMPONENT] =
                                       test_case->needs.component};

    for (const cts_capability_t *c = cts_capabilities; c->name != NULL; ++c) {
        if ((needed[c->set] & c->flag) && !cts_resource_has(resource, c)) {
            return cts_format("lacks %s", c->name);
        }
    }
    return NULL;
}

static char *lacks_all_of(uint64_t ops)
{
    char *names = NULL, *reason;

    for (cts_op_t op = CTS_AM_SHORT; op < CTS_OP_LAST; ++op) {
        if (ops & CTS_BIT(op)) {
            cts_add_word(&names, ", ", cts_op_info(op)->name);
        }
    }
    reason = cts_format("lacks all of %s", names);
    free(names);
    return reason;
}

char *cts_needs_unmet(const cts_case_t *test_case,
                      const cts_instance_t *instance)
{
    const cts_resource_t *resource = instance->resource;
    uint64_t any_op                = test_case->needs.any_op;
    const char *reason             = NULL;
    char *flag;

    if ((instance->op != CTS_OP_NONE) &&
        !cts_op_supported(&resource->attr, instance->op)) {
        return cts_format("lacks %s", cts_op_info(instance->op)->name);
    }
    if ((instance->op != CTS_OP_NONE) &&
        (cts_op_limits(&resource->attr, instance->op).max == 0)) {
        /* That breaks IFACE-05, which has a case of its own. */
        return cts_format("advertises %s with a maximum of 0",
                          cts_op_info(instance->op)->name);
    }
    flag = lacks_flag(test_case, resource);
    if (flag != NULL) {
        return flag;
    }
    if ((any_op != 0) &&
        (cts_op_first(&resource->attr, any_op) == CTS_OP_NONE)) {
        return lacks_all_of(any_op);
    }

    if ((test_case->flags & CTS_NEEDS_PEER) && resource->in_process) {
        reason = "needs a second process, which a loop-back transport cannot "
                 "reach";
    } else if (test_case->needs.checked_build && !instance->checked_build) {
        reason = "needs a UCX built with parameter checks";
    } else if (instance->ipv6 && (resource->ipv6.ss_family == 0)) {
        reason = "the interface has no IPv6 address";
    } else if ((resource->resource_type == CTS_RESOURCE_CM) &&
               !instance->ipv6 && (resource->ipv4.ss_family == 0)) {
        reason = "the interface has no IPv4 address";
    } else if (test_case->unmet != NULL) {
        reason = test_case->unmet(instance);
    }
    return (reason == NULL) ? NULL : cts_format("%s", reason);
}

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

    for (const cts_capability_t *c = cts_capabilities; c->name != NULL; ++c) {
        if (strcmp(c->name, name) == 0) {
            return cts_resource_has(resource, c);
        }
    }
    for (cts_op_t op = CTS_AM_SHORT; op < CTS_OP_LAST; ++op) {
        if (strcmp(cts_op_info(op)->name, name) == 0) {
            return cts_op_supported(&resource->attr, op);
        }
    }
    for (size_t i = 0; cts_memory_kinds[i] != NULL; ++i) {
        if (strcmp(cts_memory_kinds[i]->name, name) == 0) {
            return (inventory->memory_absent[i] == NULL) &&
                   cts_memory_applies(resource, cts_memory_kinds[i]);
        }
    }
    return false;
}
