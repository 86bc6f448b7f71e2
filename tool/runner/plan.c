#include "runner/plan.h"

#include "entity/memory/memory.h"
#include "hosts/cluster.h"
#include "model/registry.h"
#include "runner/launch.h"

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

/* "zcopy" where all of a case's operations are puts, else "put_zcopy". */
static const char *op_word(const cts_case_t *test_case, cts_op_t op)
{
    static const uint64_t families[] = {CTS_EACH_AM_FORM, CTS_EACH_PUT_FORM,
                                        CTS_EACH_GET_FORM};
    const char *name                 = cts_op_info(op)->name;

    for (size_t i = 0; i < CTS_COUNT(families); ++i) {
        if ((test_case->each & CTS_EACH_OP & ~families[i]) == 0) {
            return strchr(name, '_') + 1;
        }
    }
    return name;
}

char *cts_case_stem(const cts_case_t *test_case, cts_op_t op, const char *param)
{
    return cts_format("%s/%s%s%s%s%s", test_case->area, test_case->name,
                      (op != CTS_OP_NONE) ? "/" : "",
                      (op != CTS_OP_NONE) ? op_word(test_case, op) : "",
                      (param[0] != '\0') ? "/" : "", param);
}

static char *make_name(const planner_t *planner)
{
    const cts_instance_t *instance = &planner->entry.instance;
    const cts_case_t *test_case    = planner->entry.test_case;
    char *stem = cts_case_stem(test_case, instance->op, instance->param);
    char *name;
    size_t size;
    FILE *text = open_memstream(&name, &size);

    fprintf(text, "%s/%s/%s", instance->resource->tl,
            instance->resource->device, stem);
    free(stem);
    if (instance->mode != planner->default_mode) {
        fputs("/to_ep", text);
    }
    if (instance->ipv6) {
        fputs("/ipv6", text);
    }
    if ((test_case->each & CTS_EACH_GPU_MEMORY) &&
        (instance->local->gpu != NULL)) {
        fprintf(text, "/%s", instance->local->name);
    } else if ((test_case->each & CTS_EACH_MEMORY) &&
               ((instance->local->gpu != NULL) ||
                (instance->remote->gpu != NULL))) {
        fprintf(text, "/%s_to_%s", instance->local->name,
                instance->remote->name);
    }
    if (instance->variant[0] != '\0') {
        fprintf(text, "/%s", instance->variant);
    }
    fclose(text);
    return name;
}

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
    const cts_resource_t *resource = &entry->target->resource;
    const char *rest = cts_entry_case_name(entry) + strlen(resource->tl) + 1 +
                       strlen(resource->device);

    return cts_mix(
            cts_mix(run_seed, cts_hash(resource->tl, strlen(resource->tl))),
            cts_hash(rest, strlen(rest)));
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

        if ((strcmp(filter, planner->entry.name) == 0) ||
            (fnmatch(filter, planner->entry.name, 0) == 0)) {
            named = planner->filter_used[i] = true;
        }
    }
    return named && cites;
}

/* One verdict says all there is to say of a resource that UCX lacks. */
static bool has_said_enough(const planner_t *planner)
{
    const cts_plan_t *plan = &planner->plan;

    return planner->entry.target->resource.unlisted && (plan->count > 0) &&
           (plan->entries[plan->count - 1].target == planner->entry.target);
}

static bool has_usual_memory(const planner_t *planner)
{
    const cts_instance_t *instance = &planner->entry.instance;

    return (instance->local == planner->usual_memory) &&
           (instance->remote == planner->usual_memory);
}

static char *why_skipped(const planner_t *planner)
{
    const cts_entry_t *entry = &planner->entry;
    char *reason;

    if (entry->target->problem != NULL) {
        return NULL;
    }
    reason = cts_kinds_unmet(planner->inventory, entry->test_case,
                             entry->instance.resource);
    return (reason != NULL) ?
                   reason :
                   cts_seats_unmet(planner->inventory, planner->entry.target,
                                   entry->test_case, &entry->instance);
}

/* `runs` is false for an entry that is there only in case it is a skip. */
static void add_entry(planner_t *planner, bool runs)
{
    cts_entry_t *entry       = &planner->entry;
    cts_instance_t *instance = &entry->instance;
    cts_layout_t layout      = instance->layout;
    bool is_repeat           = (entry->target->variant != NULL) ||
                     (instance->mode != planner->default_mode) ||
                     !has_usual_memory(planner);

    cts_instance_lay_out(entry->test_case, instance);
    entry->name = make_name(planner);
    entry->skip = why_skipped(planner);

    /* A skip is reported once, not again for each way to repeat the case. */
    if (((entry->skip != NULL) ? is_repeat : !runs) ||
        !passes_filters(planner) || has_said_enough(planner)) {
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

static bool is_for(const cts_case_t *test_case, const cts_target_t *target,
                   bool full_tier)
{
    return !(test_case->flags & CTS_INTERNAL) &&
           (full_tier || !(test_case->flags & CTS_FULL_TIER)) &&
           ((target->seat_count > 0) ||
            !(test_case->flags & CTS_ACROSS_HOSTS)) &&
           (test_case->resource_type == target->resource.resource_type) &&
           ((target->variant == NULL) ||
            (target->variant->axes & test_case->each)) &&
           ((test_case->transports == NULL) ||
            cts_matches(test_case->transports, target->resource.tl));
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
            filter, planner->inventory->targets[0].resource.tl, areas);
}

cts_plan_t cts_plan_make(const cts_inventory_t *inventory)
{
    const cts_registry_t *registry = cts_registry();
    const cts_options_t *options   = inventory->options;
    planner_t planner              = {.inventory = inventory};

    planner.filter_used = cts_alloc(options->filters.count * sizeof(bool));
    for (size_t t = 0; t < inventory->target_count; ++t) {
        for (size_t c = 0; c < registry->case_count; ++c) {
            cts_entry_t *entry = &planner.entry;

            entry->target    = &inventory->targets[t];
            entry->test_case = registry->cases[c];
            if (is_for(entry->test_case, entry->target, options->full_tier)) {
                entry->instance = cts_instance_default(
                        inventory, entry->test_case, entry->target);
                planner.default_mode = entry->instance.mode;
                planner.usual_memory = cts_kinds_usual(
                        inventory, entry->test_case, &entry->target->resource);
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
