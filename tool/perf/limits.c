/*
 * Works out which sizes of a benchmark the resource can do, and gives a
 * reason for each of the others.
 */
#include "perf/benchmark.h"

#include <stdlib.h>
#include <uct-cts/kernel.h>
#include <uct-cts/process.h>

#define DEFAULT_MIN_SIZE   8
#define DEFAULT_MAX_SIZE   CTS_MIB
#define DEFAULT_LARGE_SIZE (64 * CTS_KIB)

/* The operations of that type and form. Atomics have only one form. */
static uint64_t ops_of(cts_op_type_t op_type, const char *form)
{
    uint64_t ops = cts_ops_of_type(op_type);

    for (cts_op_t op = CTS_AM_SHORT; (form != NULL) && (op <= CTS_GET_ZCOPY);
         ++op) {
        if (strcmp(strchr(cts_op_info(op)->name, '_') + 1, form) != 0) {
            ops &= ~CTS_BIT(op);
        }
    }
    return ops;
}

static const char *choose_protocol(cts_perf_benchmark_t *benchmark,
                                   const char *wanted)
{
    cts_instance_t instance = benchmark->entry.instance;
    cts_op_type_t op_type   = benchmark->test.op_type;
    const char *unmet       = NULL;

    if (benchmark->test.by_kernel) {
        /* The host's puts carry the barriers. */
        benchmark->plan.protocol = CTS_PUT;
        return (cts_batch_unmet(&instance) != NULL) ?
                       cts_batch_unmet(&instance) :
                       cts_channel_unmet(&instance, CTS_PUT);
    }
    if ((op_type != CTS_OP_TYPE_NONE) && (op_type != CTS_ATOMIC)) {
        benchmark->plan.protocol = op_type;
        return cts_channel_unmet(&instance, op_type);
    }
    CTS_FOR_WORDS (word, (wanted != NULL) ? wanted : "put am get") {
        CTS_COPY(instance.param, word);
        benchmark->plan.protocol = cts_protocol(&instance);
        unmet                    = cts_carrier_unmet(&instance);
        if (unmet == NULL) {
            break;
        }
    }
    return unmet;
}

static char *why_not_at_all(cts_perf_benchmark_t *benchmark,
                            const cts_forms_t *forms,
                            const cts_perf_options_t *perf)
{
    const cts_instance_t *instance = &benchmark->entry.instance;
    const char *unmet              = choose_protocol(benchmark, perf->protocol);
    cts_op_type_t op_type          = benchmark->test.op_type;

    if ((op_type == CTS_ATOMIC) && (forms->count == 0)) {
        return cts_format("lacks fetch-and-add into %s memory",
                          instance->local->name);
    }
    if (unmet != NULL) {
        return cts_format("%s", unmet);
    }
    if ((op_type != CTS_OP_TYPE_NONE) && (forms->count == 0)) {
        return cts_format("lacks the form %s for %s memory",
                          (perf->form != NULL) ? perf->form : "zcopy",
                          instance->local->name);
    }
    if ((op_type == CTS_AM) &&
        (instance->resource->attr.cap.flags & UCT_IFACE_FLAG_AM_DUP)) {
        return cts_format("may deliver a message twice, so they cannot be "
                          "counted");
    }
    return NULL;
}

static char *why_no_form(const cts_forms_t *forms, size_t size)
{
    char *limits = NULL, *text;

    for (unsigned i = 0; i < forms->count; ++i) {
        cts_limits_t own = forms->limits[i];
        bool is_under    = size < own.min;

        text = cts_format("%s takes %s%zu bytes",
                          cts_op_info(forms->ops[i])->name,
                          (own.min == own.max) ? "" :
                          is_under             ? "at least " :
                                                 "at most ",
                          is_under ? own.min : own.max);
        cts_add_word(&limits, ", ", text);
        free(text);
    }
    return limits;
}

static char *why_not(const cts_perf_benchmark_t *benchmark,
                     const cts_forms_t *forms, size_t size, size_t memory)
{
    const cts_perf_test_t *test = &benchmark->test;
    unsigned ranks              = benchmark->entry.instance.layout.ranks;
    unsigned sharing = ((ranks - 1) / benchmark->entry.instance.hosts) + 1;

    if (test->kind != CTS_PERF_COLLECTIVE) {
        if (cts_forms_choose(forms, size) == CTS_OP_NONE) {
            return why_no_form(forms, size);
        }
    } else if (cts_perf_collective(test, size, ranks).count == 0) {
        return cts_format("the least is %zu bytes, one float to a block",
                          sizeof(float) *
                                  (cts_collective_has_blocks(test->collective) ?
                                           ranks :
                                           1));
    }
    /* A heap has two sides, and each may allocate twice the room it needs. */
    if (cts_perf_room(test, size, ranks) > memory / sharing / 4) {
        return cts_format("the buffers of %u ranks may not fit in the %zu MiB "
                          "that are free",
                          sharing, memory / CTS_MIB);
    }
    return NULL;
}

/* Frees the reason. */
static void add_range(char **ranges, size_t first, size_t last, char *reason)
{
    char *range;

    if (reason != NULL) {
        range = (first == last) ?
                        cts_format("size %zu: %s", first, reason) :
                        cts_format("sizes %zu to %zu: %s", first, last, reason);
        cts_add_word(ranges, "; ", range);
        free(range);
        free(reason);
    }
}

static char *choose_sizes(cts_perf_benchmark_t *benchmark,
                          const cts_forms_t *forms, size_t max_size)
{
    cts_bench_plan_t *plan = &benchmark->plan;
    size_t memory = cts_memory_available(), first = 0, size;
    char *ranges = NULL, *reason = NULL;

    for (size = plan->min_size; size <= max_size; size *= 2) {
        char *own = why_not(benchmark, forms, size, memory);

        plan->steps |= (own == NULL) ? size / plan->min_size : 0;
        if ((own != NULL) && (reason != NULL) && (strcmp(own, reason) == 0)) {
            free(own);
        } else {
            add_range(&ranges, first, size / 2, reason);
            reason = own;
            first  = size;
        }
    }
    add_range(&ranges, first, size / 2, reason);
    return ranges;
}

static size_t or_default(size_t value, size_t otherwise)
{
    return (value != 0) ? value : otherwise;
}

char *cts_perf_plan(cts_perf_benchmark_t *benchmark,
                    const cts_perf_options_t *perf)
{
    const cts_instance_t *instance = &benchmark->entry.instance;
    cts_bench_plan_t *plan         = &benchmark->plan;
    cts_forms_t forms;
    char *reason;

    plan->ops         = benchmark->test.by_kernel ?
                                CTS_BIT(CTS_PUT_ZCOPY) :
                                ops_of(benchmark->test.op_type, perf->form);
    plan->min_size    = or_default(perf->min_size, DEFAULT_MIN_SIZE);
    plan->large_size  = or_default(perf->large_size, DEFAULT_LARGE_SIZE);
    plan->window      = or_default(perf->window, 1);
    plan->warmup      = perf->warmup.plus_one;
    plan->loops       = perf->loops;
    plan->large_loops = perf->large_loops;

    forms = cts_forms(&instance->resource->attr, plan->ops, instance->local, 0);
    reason = why_not_at_all(benchmark, &forms, perf);
    return (reason != NULL) ?
                   reason :
                   choose_sizes(benchmark, &forms,
                                or_default(perf->max_size, DEFAULT_MAX_SIZE));
}
