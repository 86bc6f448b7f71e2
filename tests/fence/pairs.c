/*
 * Two operations on the same bytes, with a fence between them, have the results
 * that they would have one after the other.
 */
#include <uct-cts/region.h>

#include <stdlib.h>
#include <string.h>

#define WRITES (CTS_EACH_PUT_FORM | CTS_EACH_POST_ATOMIC)
#define READS  (CTS_EACH_GET_FORM | CTS_EACH_FETCH_ATOMIC)

/* An iface fence must hold for each endpoint, so each gets a slot. */
#define ENDPOINTS 3
#define SLOT      (10 * CTS_KIB)
#define ROUNDS    48

/* Like operations take the same path, where a shortcut may skip the fence. */
#define LIKE_PAIRS 12

typedef struct fixture {
    cts_t *t;
    uct_ep_h eps[ENDPOINTS];
    cts_region_t *region;
    uint8_t model[ENDPOINTS * SLOT]; /* What the region should hold */
    uint64_t random;
} fixture_t;

/* One operation, and the bytes that it should read. */
typedef struct step {
    cts_call_t call;
    cts_buffer_t *local;
    void *expected;
} step_t;

/* Both ranks draw the step and apply it to their model. */
static step_t plan_step(fixture_t *fixture, cts_op_t op, unsigned slot)
{
    const cts_op_info_t *info = cts_op_info(op);
    size_t longest     = (cts_random(&fixture->random) % 8 == 0) ? SLOT : 64;
    size_t length      = cts_fit(fixture->t, op,
                                 cts_random_in(&fixture->random, 8, longest));
    step_t step        = {.call  = {.op     = op,
                                    .ep     = fixture->eps[slot],
                                    .region = fixture->region,
                                    .offset = slot * SLOT,
                                    .value  = cts_random(&fixture->random)},
                          .local = cts_local_buffer(fixture->t, op, length)};
    cts_region_t model = {.buffer = &(cts_buffer_t){
                                  fixture->model, .memory = &cts_host_memory}};
    uint8_t *bytes     = fixture->model + step.call.offset;

    step.call.local = cts_iov(step.local, 0, length);
    if (CTS_BIT(op) & READS) {
        step.expected = memcpy(cts_alloc(length), bytes, length);
    }
    if (info->op_type == CTS_PUT) {
        cts_pattern_fill(bytes, length, step.call.value, 0);
        step.local->memory->copy(step.local->data, bytes, length);
    } else if (info->op_type == CTS_ATOMIC) {
        step.call.compare = cts_region_load(&model, step.call.offset, length);
        cts_region_store(&model, step.call.offset, length,
                         cts_atomic_apply(op, step.call.compare,
                                          step.call.value, step.call.compare));
    }
    return step;
}

static void post_with_fence(cts_t *t, step_t (*steps)[2], unsigned endpoints)
{
    uct_completion_t comp = cts_inflight_counter();
    bool by_iface         = cts_param_is(t, "iface");

    for (unsigned turn = 0; turn < 2; ++turn) {
        for (unsigned slot = 0; slot < endpoints; ++slot) {
            cts_call_t call = steps[slot][turn].call;

            call.comp = &comp;
            if ((turn == 1) && (!by_iface || (slot == 0))) {
                cts_check_ok("FENCE-01",
                             by_iface ? uct_iface_fence(call.ep->iface, 0) :
                                        uct_ep_fence(call.ep, 0));
            }
            if (cts_call_post(&call) == UCS_INPROGRESS) {
                ++comp.count;
            }
        }
    }
    cts_transfer_flush(t);
    cts_await("COMP-01", "await-completion", "the completions",
              comp.count == 1);
}

static bool holds(const cts_buffer_t *buffer, const void *bytes)
{
    static CTS_PER_JOB uint8_t found[ENDPOINTS * SLOT];

    buffer->memory->copy(found, buffer->data, buffer->length);
    return memcmp(found, bytes, buffer->length) == 0;
}

static void check_order(fixture_t *fixture, cts_op_t first, cts_op_t second,
                        unsigned endpoints)
{
    cts_t *t = fixture->t;
    step_t steps[ENDPOINTS][2];

    cts_context("%s, fence, %s", cts_op_info(first)->name,
                cts_op_info(second)->name);
    cts_context_fact("first", "%s", cts_op_info(first)->name);
    for (unsigned i = 0; i < 2 * endpoints; ++i) {
        steps[i / 2][i % 2] =
                plan_step(fixture, (i % 2 == 0) ? first : second, i / 2);
    }
    if (cts_is(t, CTS_INITIATOR)) {
        post_with_fence(t, steps, endpoints);
    }
    for (unsigned i = 0; i < 2 * endpoints; ++i) {
        step_t *step = &steps[i / 2][i % 2];

        cts_check(NULL, "fence-order",
                  !cts_is(t, CTS_INITIATOR) || (step->expected == NULL) ||
                          holds(step->local, step->expected),
                  "on endpoint %u, %s", i / 2,
                  (i % 2 == 0) ? "the first operation did not read what was "
                                 "there before the fence" :
                                 "the second operation did not read what the "
                                 "first had left");
        free(step->expected);
        cts_buffer_free(step->local);
    }
    cts_barrier(t);
    if (cts_is(t, CTS_TARGET)) {
        cts_await(NULL, "await-fenced-data",
                  "the bytes of the two in their order",
                  holds(fixture->region->buffer, fixture->model));
    }
    cts_barrier(t);
}

/* Tries each combination of two operations, and repeats them if they are few.
 */
static void check_all_orders(cts_t *t, uint64_t firsts, uint64_t seconds)
{
    static CTS_PER_JOB fixture_t fixture;

    if ((cts_usable_ops(t, firsts) == 0) || (cts_usable_ops(t, seconds) == 0)) {
        cts_skip("no-op-pair", "lacks one of the two kinds of operation");
    }
    fixture = (fixture_t){
            t, .region = cts_region_sized(t, CTS_TARGET, sizeof(fixture.model)),
            .random = cts_seed(t)};
    for (unsigned slot = 0; slot < ENDPOINTS; ++slot) {
        fixture.eps[slot] = (slot == 0) ?
                                    cts_ep(t) :
                                    cts_connect(t, cts_entity(t), cts_peer(t));
    }
    cts_pattern_fill(fixture.model, sizeof(fixture.model), cts_seed(t), 0);
    if (cts_is(t, CTS_TARGET)) {
        cts_memory_fill(fixture.region->buffer->memory,
                        cts_region_at(fixture.region, 0), sizeof(fixture.model),
                        cts_seed(t), 0);
    }
    if (cts_param_is(t, "iface")) {
        cts_set_rule("FENCE-04");
    }
    cts_barrier(t);
    for (unsigned rounds = 0; rounds < ROUNDS;) {
        CTS_FOR_OPS (t, first, firsts) {
            CTS_FOR_OPS (t, second, seconds) {
                check_order(&fixture, first, second, ENDPOINTS);
                /* With one endpoint, only the fence is between the two. */
                for (unsigned i = 0; cts_param_is(t, "iface") &&
                                     (i < ((first == second) ? LIKE_PAIRS : 1));
                     ++i) {
                    check_order(&fixture, first, second, 1);
                }
                ++rounds;
            }
        }
    }
}

static void write_after_write(cts_t *t)
{
    check_all_orders(t, WRITES, WRITES);
}

CTS_CASE(write_after_write,
         .about = "Of two puts or atomics with a fence between them, the later "
                  "acts last.",
         .rules = "FENCE-02 FENCE-01 FENCE-04", .params = "ep iface",
         .each = CTS_EACH_MEMORY, .flags = CTS_ANY_MODE,
         .needs.any_op = WRITES);

static void read_after_write(cts_t *t)
{
    check_all_orders(t, WRITES | CTS_EACH_FETCH_ATOMIC, READS);
}

CTS_CASE(read_after_write,
         .about = "A get or fetch after a fence sees the put or atomic before "
                  "it.",
         .rules = "FENCE-03 FENCE-01 FENCE-04", .params = "ep iface",
         .each = CTS_EACH_MEMORY, .flags = CTS_ANY_MODE, .needs.any_op = READS);

static void write_after_read(cts_t *t)
{
    check_all_orders(t, READS, WRITES);
}

CTS_CASE(write_after_read,
         .about = "A get or fetch before a fence does not see the put or "
                  "atomic after it.",
         .rules = "FENCE-05 FENCE-01 FENCE-04", .params = "ep iface",
         .each = CTS_EACH_MEMORY, .flags = CTS_ANY_MODE, .needs.any_op = READS);
