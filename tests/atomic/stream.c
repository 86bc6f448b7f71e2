/* Long streams of atomics, each of them checked. */
#include "width.h"

#include <string.h>
#include <uct-cts/process.h>
#include <uct-cts/region.h>

/* Adjacent words, each with one operation in flight. */
#define WORDS 256

#define WRAP_COUNT      (CTS_BIT(31) + 4096)
#define WRAP_SAMPLE     CTS_BIT(18)
#define MAX_CPU_SECONDS 300

typedef struct words {
    cts_region_t *region;
    cts_buffer_t *results;
    uint64_t model[WORDS];
    uint64_t random;
} words_t;

static void await_all(uct_completion_t *comp)
{
    cts_await("COMP-01", "await-completion", "the completions of the fetches",
              comp->count <= 1);
    cts_check_equal("COMP-01", "completion-count", comp->count, 1);
    cts_check_ok("COMP-05", comp->status);
}

/* Applies the operation to each word, and checks what it fetches. */
static void apply_to_each(cts_t *t, words_t *words, cts_op_t op)
{
    const cts_op_info_t *info = cts_op_info(op);
    uct_completion_t comp     = cts_inflight_counter();
    cts_call_t call           = {
                      .op = op, .ep = cts_ep(t), .region = words->region, .comp = &comp};
    cts_region_t results = {.buffer = words->results};
    uint64_t former[WORDS];

    memcpy(former, words->model, sizeof(former));
    for (size_t i = 0; i < WORDS; ++i) {
        call.offset  = i * info->width;
        call.local   = cts_iov(words->results, call.offset, info->width);
        call.value   = cts_random(&words->random);
        call.compare = former[i] + (call.value % 8 == 0);
        words->model[i] =
                cts_atomic_apply(op, former[i], call.value, call.compare);
        if (cts_call_post(&call) == UCS_INPROGRESS) {
            ++comp.count;
        }
    }
    await_all(&comp);
    cts_check_ok("FENCE-01", uct_ep_fence(call.ep, 0));
    for (size_t i = 0; (info->form == CTS_FORM_FETCH) && (i < WORDS); ++i) {
        uint64_t fetched =
                cts_region_load(&results, i * info->width, info->width);

        if (fetched != former[i]) {
            cts_fail(NULL, "wrong-fetch",
                     "%s found 0x%jx in word %zu, which should hold 0x%jx",
                     info->name, (uintmax_t)fetched, i, (uintmax_t)former[i]);
        }
    }
}

static void stream(cts_t *t)
{
    cts_op_t fetch_add = fetch_add_of(cts_instance(t));
    size_t width       = cts_op_info(fetch_add)->width;
    words_t words = {.region  = cts_region_sized(t, CTS_TARGET, WORDS * width),
                     .results = cts_guarded_alloc(cts_entity(t), WORDS * width),
                     .random  = cts_seed(t)};

    for (size_t i = 0; cts_is(t, CTS_TARGET) && (i < WORDS); ++i) {
        cts_region_store(words.region, i * width, width, 0);
    }
    cts_barrier(t);
    CTS_FOR_OPS (t, op, cts_is(t, CTS_INITIATOR) ? atomics_of(width) : 0) {
        const cts_op_info_t *info = cts_op_info(op);

        cts_set_rule(info->rule);
        cts_context("a stream of %s", info->name);
        for (size_t done = 0; done < CTS_BIT(16) + 4096; done += WORDS) {
            apply_to_each(t, &words, op);

            /* Several of these in a row would hide what one has done. */
            if ((info->opcode == UCT_ATOMIC_OP_AND) ||
                (info->opcode == UCT_ATOMIC_OP_OR)) {
                apply_to_each(t, &words, fetch_add);
            }
        }
        apply_to_each(t, &words, fetch_add);
    }
    cts_buffer_check(words.results, "AMO-05");
    cts_barrier(t);
    if (cts_is(t, CTS_TARGET)) {
        cts_buffer_check(words.region->buffer, "AMO-05");
    }
}

CTS_CASE(stream,
         .about  = "Each of more than 2^16 atomics of each kind leaves and "
                   "fetches the right value.",
         .rules  = "AMO-02 AMO-03 AMO-04 AMO-05 COMP-01 COMP-04",
         .params = "32 64", .each = CTS_EACH_MEMORY,
         .needs.also = "fetch-add host-result", .flags = CTS_ANY_MODE,
         .slow = 4);

static void count_up(cts_t *t, cts_region_t *region, uint64_t first,
                     uint64_t end)
{
    uint64_t *fetched =
            cts_guarded_alloc(cts_entity(t), sizeof(uint64_t))->data;
    uct_completion_t comp = cts_inflight_counter();
    uct_ep_h ep           = cts_ep(t);

    for (uint64_t next = first; next < end;) {
        ucs_status_t status =
                uct_ep_atomic64_fetch(ep, UCT_ATOMIC_OP_ADD, 1, fetched,
                                      region->address, region->rkey, &comp);

        if (status == UCS_ERR_NO_RESOURCE) {
            cts_progress();
            continue;
        }
        if (status == UCS_INPROGRESS) {
            ++comp.count;
            await_all(&comp);
        }
        if ((status < UCS_OK) || (*fetched != next++)) {
            cts_fail("AMO-03", "wrong-fetch",
                     "a fetch-add gave %s and %ju, near operation %ju",
                     cts_status_fact(status), (uintmax_t)*fetched,
                     (uintmax_t)next);
        }
    }
}

static void wrap(cts_t *t)
{
    cts_region_t *region = cts_region_sized(t, CTS_TARGET, sizeof(uint64_t));
    double start         = cts_cpu_time();

    cts_region_store(region, 0, sizeof(uint64_t), 0);
    count_up(t, region, 0, WRAP_SAMPLE);
    if ((cts_cpu_time() - start) / WRAP_SAMPLE * WRAP_COUNT > MAX_CPU_SECONDS) {
        cts_skip("too-slow", "2^31 operations would take more than %d s",
                 MAX_CPU_SECONDS);
    }
    count_up(t, region, WRAP_SAMPLE, WRAP_COUNT);
}

CTS_CASE(wrap,
         .about = "Each of more than 2^31 fetch-adds fetches the next number.",
         .rules = "AMO-03", .each = CTS_BIT(CTS_FETCH_ADD64), .ranks = 1,
         .flags = CTS_FULL_TIER | CTS_ANY_MODE, .slow = 30);
