/*
 * The plan lists the instances to run: each selected case on each DUT with each
 * value of its axes. An entry is marked as a skip if the DUT lacks what it
 * needs.
 */
#ifndef CTS_PLAN_H
#define CTS_PLAN_H

#include "model/name.h"
#include "model/needs.h"
#include "runner/inventory.h"

typedef struct cts_entry {
    char *name;
    char *plain_name; /* With --pairs: the name without its hosts */
    const cts_case_t *test_case;
    const cts_dut_t *dut;
    cts_instance_t instance;
    char *skip; /* The reason, or NULL */
    char skip_id[CTS_FINDING_ID_MAX];
} cts_entry_t;

typedef struct cts_plan {
    cts_entry_t *entries;
    size_t count;
    cts_dut_t **views; /* The copies of DUTs for host pairs */
    size_t view_count;
    uint64_t digest_of_shards; /* Of the entries of all shards together */
} cts_plan_t;

/* Dies if the options select nothing. Only a shard or a rerun may be empty. */
cts_plan_t cts_plan_make(const cts_inventory_t *inventory);
void cts_plan_free(cts_plan_t *plan);

/* For free(): why the DUT cannot run the entry's instance, or NULL. Sets the
 * entry's `skip_id`. */
char *cts_entry_unmet(const cts_inventory_t *inventory, cts_entry_t *entry);

/* For free(): the case's rules, less those that define its other operations. */
char *cts_entry_rules(const cts_entry_t *entry);

/* The name that filters, seeds and known defects go by. */
const char *cts_entry_case_name(const cts_entry_t *entry);

/* Depends on the run's seed and on the name, but not on the device. */
uint64_t cts_entry_seed(const cts_entry_t *entry, uint64_t run_seed);

/* The kind on both sides of a case that is not repeated over memory. */
const cts_memory_t *cts_kinds_usual(const cts_inventory_t *inventory,
                                    const cts_case_t *test_case,
                                    const cts_resource_t *resource);

/* Whether each side is host or device memory: not managed, pinned or the like.
 */
bool cts_kinds_are_plain(const cts_instance_t *instance);

/* Whether a case that is repeated over memory runs on the instance's pair. */
bool cts_kinds_apply(const cts_case_t *test_case,
                     const cts_instance_t *instance);

/* For free(): why the case has no memory to run on, or NULL. */
char *cts_kinds_unmet(const cts_inventory_t *inventory,
                      const cts_case_t *test_case,
                      const cts_resource_t *resource);

/* Adds a notice for each type of memory that a DUT takes and no case will use.
 */
void cts_kinds_notice_untested(const cts_inventory_t *inventory);

/* Dies if --require names something unknown. */
void cts_needs_check_names(const cts_list_t *required);

/* Whether the DUT has the capability, operation or memory kind. */
bool cts_needs_has(const cts_inventory_t *inventory, const cts_dut_t *dut,
                   const char *name);

#endif
