#include "runner/plan.h"

#include "entity/memory/kinds.h"
#include "model/registry.h"
#include "runner/launch.h"
#include "runner/placement.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* Each expand_ function gives one axis its values, and calls the next. */
typedef struct planner {
    const cts_inventory_t *inventory;
    cts_plan_t plan;
    cts_entry_t entry;
    cts_mode_t default_mode;
    const cts_memory_t *usual_memory;
    bool *filter_used;
} planner_t;

char *cts_entry_rules(const cts_entry_t *entry)
{
    const char *own = cts_op_info(entry->instance.op)->rule;
    char *rules     = NULL;

    CTS_FOR_WORDS (rule, entry->test_case->rules) {
        bool of_other_op = false;

        for (cts_op_t op = CTS_AM_SHORT; (own != NULL) && (op < CTS_OP_LAST);
             ++op) {
            of_other_op |= (entry->test_case->each & CTS_BIT(op)) &&
                           (strcmp(cts_op_info(op)->rule, rule) == 0);
        }
        if (!of_other_op || (strcmp(own, rule) == 0)) {
            cts_add_word(&rules, " ", rule);
        }
    }
    return (rules != NULL) ? rules : cts_format("%s", (own != NULL) ? own : "");
}

const char *cts_entry_case_name(const cts_entry_t *entry)
{
    return (entry->plain_name != NULL) ? entry->plain_name : entry->name;
}

uint64_t cts_entry_seed(const cts_entry_t *entry, uint64_t run_seed)
{
    const cts_resource_t *resource = &entry->dut->resource;
    const char *rest = cts_name_after(cts_entry_case_name(entry), resource);

    return cts_mix(
            cts_mix(run_seed, cts_hash(resource->tl, strlen(resource->tl))),
            cts_hash(rest, strlen(rest)));
}

/* The glob is one pattern, even if it has commas or spaces. */
static bool selects(const char *glob, const char *name)
{
    return (strcmp(glob, name) == 0) || (fnmatch(glob, name, 0) == 0);
}

static bool passes_filters(planner_t *planner)
{
    const cts_options_t *options = planner->inventory->options;
    bool named                   = options->filters.count == 0;
    bool cites                   = options->rules.count == 0;

    if (!cites) {
        char *rules = cts_entry_rules(&planner->entry);

        for (size_t i = 0; i < options->rules.count; ++i) {
            cites |= cts_has_word(rules, options->rules.items[i]);
        }
        free(rules);
    }
    for (size_t i = 0; cites && (i < options->filters.count); ++i) {
        const char *filter = options->filters.items[i];

        if (selects(filter, planner->entry.name)) {
            named = planner->filter_used[i] = true;
        }
    }
    return named && cites;
}

/* A resource that UCX does not list gets only one entry, since all of its cases
 * would fail alike. */
static bool repeats_unlisted(const planner_t *planner)
{
    const cts_plan_t *plan = &planner->plan;

    return planner->entry.dut->resource.unlisted && (plan->count > 0) &&
           (plan->entries[plan->count - 1].dut == planner->entry.dut);
}

static bool has_usual_memory(const planner_t *planner)
{
    const cts_instance_t *instance = &planner->entry.instance;

    return (instance->local == planner->usual_memory) &&
           (instance->remote == planner->usual_memory);
}

char *cts_entry_unmet(const cts_inventory_t *inventory, cts_entry_t *entry)
{
    return (entry->dut->placement_count == 0) ?
                   cts_needs_unmet(entry->test_case, &entry->instance,
                                   entry->skip_id) :
                   cts_placement_unmet(inventory, entry);
}

/* Whether the entry would run if the resource had all that it advertises. */
static bool needs_null_slot(const cts_entry_t *entry)
{
    cts_instance_t instance = entry->instance;
    char id[CTS_FINDING_ID_MAX], *reason;
    cts_resource_t whole;
    bool would_run;

    if (instance.resource->null_slots[0] == '\0') {
        return false;
    }
    whole             = *instance.resource;
    whole.attr        = whole.advertised;
    instance.resource = &whole;
    reason            = cts_needs_unmet(entry->test_case, &instance, id);
    would_run         = reason == NULL;
    free(reason);
    return would_run;
}

/* UCP asks the iface itself, so it believes all that is advertised. */
static bool gives_ucp_null_slot(const cts_entry_t *entry)
{
    return (entry->instance.resource->null_slots[0] != '\0') &&
           cts_matches("ucp/*", cts_name_rest(cts_entry_case_name(entry)));
}

static char *why_skipped(const cts_inventory_t *inventory, cts_entry_t *entry)
{
    char *reason;

    if (entry->dut->problem != NULL) {
        return NULL;
    }
    reason = cts_kinds_unmet(inventory, entry->test_case,
                             entry->instance.resource);
    if (reason != NULL) {
        CTS_COPY(entry->skip_id, "no-gpu-memory");
        return reason;
    }
    reason = cts_entry_unmet(inventory, entry);
    if ((reason != NULL) ? needs_null_slot(entry) :
                           gives_ucp_null_slot(entry)) {
        free(reason);
        CTS_COPY(entry->skip_id, CTS_NOT_RUN);
        return cts_format("not run: the slot %s is NULL",
                          entry->instance.resource->null_slots);
    }
    return reason;
}

/* Adds the current instance to the plan if the options select it. If `runs` is
 * false, its kinds of memory do not apply, and it is added only to report a
 * skip. */
static void add_entry(planner_t *planner, bool runs)
{
    cts_entry_t *entry       = &planner->entry;
    cts_instance_t *instance = &entry->instance;
    cts_layout_t layout      = instance->layout;
    bool is_repeat           = (entry->dut->variant != NULL) ||
                     (instance->mode != planner->default_mode) ||
                     !has_usual_memory(planner);

    cts_instance_lay_out(entry->test_case, instance);
    entry->name =
            cts_name_build(entry->test_case, instance, planner->default_mode);
    entry->skip = why_skipped(planner->inventory, entry);

    /* A skip is reported once, not again for each way to repeat the case. */
    if (((entry->skip != NULL) ? is_repeat : !runs) ||
        !passes_filters(planner) || repeats_unlisted(planner)) {
        free(entry->name);
        free(entry->skip);
    } else {
        *CTS_APPEND(planner->plan.entries, planner->plan.count) = *entry;
    }
    instance->layout = layout;
}

static void expand_memory(planner_t *planner)
{
    const cts_case_t *test_case = planner->entry.test_case;
    cts_instance_t *instance    = &planner->entry.instance;
    bool repeats = test_case->each & (CTS_EACH_MEMORY | CTS_EACH_GPU_MEMORY);

    for (size_t l = 0; cts_memory_kinds[l] != NULL; ++l) {
        for (size_t r = 0; cts_memory_kinds[r] != NULL; ++r) {
            bool runs;

            instance->local  = cts_memory_kinds[l];
            instance->remote = cts_memory_kinds[r];
            runs             = repeats ? cts_kinds_apply(test_case, instance) :
                                         has_usual_memory(planner);
            if ((runs || has_usual_memory(planner)) &&
                cts_select_memory(planner->inventory, instance->local,
                                  instance->remote)) {
                add_entry(planner, runs);
            }
        }
    }
}

static void expand_ip_version(planner_t *planner)
{
    planner->entry.instance.ipv6 = false;
    expand_memory(planner);
    if (planner->entry.test_case->each & CTS_EACH_IP_VERSION) {
        planner->entry.instance.ipv6 = true;
        expand_memory(planner);
    }
}

static void expand_mode(planner_t *planner)
{
    const cts_case_t *test_case = planner->entry.test_case;
    cts_instance_t *instance    = &planner->entry.instance;
    bool connects               = (test_case->setup <= CTS_SETUP_MESH) ||
                    (test_case->flags & CTS_CONNECTS);

    instance->mode = planner->default_mode;
    expand_ip_version(planner);
    if (connects && !(test_case->flags & CTS_ANY_MODE) &&
        (instance->mode != CTS_TO_EP) &&
        (instance->resource->attr.cap.flags & UCT_IFACE_FLAG_CONNECT_TO_EP)) {
        instance->mode = CTS_TO_EP;
        expand_ip_version(planner);
    }
}

static void expand_params(planner_t *planner)
{
    if (planner->entry.test_case->params == NULL) {
        expand_mode(planner);
    }
    CTS_FOR_WORDS (word, planner->entry.test_case->params) {
        CTS_COPY(planner->entry.instance.param, word);
        expand_mode(planner);
    }
}

static void expand_ops(planner_t *planner)
{
    uint64_t ops = planner->entry.test_case->each & CTS_EACH_OP;

    for (cts_op_t op = CTS_OP_NONE; op < CTS_OP_LAST; ++op) {
        if ((op == CTS_OP_NONE) ? (ops == 0) : (ops & CTS_BIT(op))) {
            planner->entry.instance.op = op;
            expand_params(planner);
        }
    }
}

static bool repeats_under(const cts_case_t *test_case,
                          const cts_variant_t *variant, bool full_tier)
{
    char name[2 * CTS_NAME_MAX];

    snprintf(name, sizeof(name), "%s/%s", test_case->area, test_case->name);
    return (variant->axes & test_case->each) ||
           cts_matches(variant->cases, name) ||
           (full_tier && cts_matches(variant->full_tier_cases, name));
}

static bool is_for(const cts_case_t *test_case, const cts_dut_t *dut,
                   bool full_tier)
{
    return (!(test_case->flags & CTS_INTERNAL) ||
            (test_case->resource_type == CTS_RESOURCE_UCP)) &&
           (full_tier || !(test_case->flags & CTS_FULL_TIER)) &&
           ((dut->placement_count > 0) ||
            !(test_case->flags & CTS_ACROSS_HOSTS)) &&
           (test_case->resource_type == dut->resource.resource_type) &&
           ((dut->variant == NULL) ||
            repeats_under(test_case, dut->variant, full_tier)) &&
           ((test_case->transports == NULL) ||
            cts_matches(test_case->transports, dut->resource.tl));
}

static _Noreturn void die_of_filter(const planner_t *planner,
                                    const char *filter)
{
    const cts_registry_t *registry = cts_registry();
    char *areas                    = NULL;

    for (size_t i = 0; i < registry->case_count; ++i) {
        if (!(registry->cases[i]->flags & CTS_INTERNAL)) {
            cts_add_word(&areas, ", ", registry->cases[i]->area);
        }
    }
    cts_die("the filter '%s' selects no case. A filter matches the whole name, "
            "as '%s/*/am/*' does; `uct-cts list` prints the names. The areas "
            "are: %s",
            filter, planner->inventory->duts[0].resource.tl, areas);
}

static void warn_of_idle_exclusions(const cts_plan_t *plan,
                                    const cts_list_t *globs)
{
    for (size_t g = 0; g < globs->count; ++g) {
        size_t i = 0;

        while ((i < plan->count) &&
               !selects(globs->items[g], plan->entries[i].name)) {
            ++i;
        }
        if (i == plan->count) {
            fprintf(stderr,
                    "uct-cts: --exclude '%s' matches no case; it must match "
                    "the whole name\n",
                    globs->items[g]);
        }
    }
}

/* Applies --exclude, --rerun and --shard. */
static void narrow(cts_plan_t *plan, const cts_options_t *options)
{
    size_t kept = 0, excluded = 0;

    warn_of_idle_exclusions(plan, &options->exclusions);
    for (size_t i = 0; i < plan->count; ++i) {
        cts_entry_t *entry = &plan->entries[i];

        if (cts_select_excludes(options, entry->name)) {
            ++excluded;
        } else {
            plan->digest_of_shards += cts_shard_hash(entry->name);
        }
        if (cts_select_keeps(options, entry->name)) {
            plan->entries[kept++] = *entry;
        } else {
            free(entry->name);
            free(entry->skip);
        }
    }
    if (excluded == plan->count) {
        cts_die("--exclude leaves no case");
    }
    plan->count = kept;
}

cts_plan_t cts_plan_make(const cts_inventory_t *inventory)
{
    const cts_registry_t *registry = cts_registry();
    const cts_options_t *options   = inventory->options;
    planner_t planner              = {.inventory = inventory};

    planner.filter_used = cts_alloc(options->filters.count * sizeof(bool));
    for (size_t t = 0; t < inventory->dut_count; ++t) {
        for (size_t c = 0; c < registry->case_count; ++c) {
            cts_entry_t *entry = &planner.entry;

            entry->dut       = &inventory->duts[t];
            entry->test_case = registry->cases[c];
            if (is_for(entry->test_case, entry->dut, options->full_tier)) {
                entry->instance = cts_instance_default(
                        inventory, entry->test_case, entry->dut);
                planner.default_mode = entry->instance.mode;
                planner.usual_memory = cts_kinds_usual(
                        inventory, entry->test_case, &entry->dut->resource);
                expand_ops(&planner);
            }
        }
    }

    for (size_t i = 0; i < options->filters.count; ++i) {
        if (!planner.filter_used[i]) {
            die_of_filter(&planner, options->filters.items[i]);
        }
    }
    if (planner.plan.count == 0) {
        cts_die("the options select no case; `uct-cts rules` shows which cases "
                "check a rule");
    }
    free(planner.filter_used);
    narrow(&planner.plan, options);
    return planner.plan;
}

void cts_plan_free(cts_plan_t *plan)
{
    for (size_t i = 0; i < plan->count; ++i) {
        free(plan->entries[i].name);
        free(plan->entries[i].plain_name);
        free(plan->entries[i].skip);
    }
    for (size_t i = 0; i < plan->view_count; ++i) {
        free(plan->views[i]);
    }
    free(plan->views);
    free(plan->entries);
}
