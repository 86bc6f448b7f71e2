/*
 * An operation that reads and rewrites the bytes around its destination looks
 * right, until their owner writes them at the same moment.
 */
#include <uct-cts/process.h>
#include <uct-cts/ranks.h>
#include <uct-cts/steps.h>

#include <pthread.h>

#define NARROW_ATOMICS (CTS_BIT(CTS_ADD32) | CTS_BIT(CTS_SWAP32))

/* The destination lies in the middle of one cache line. */
typedef struct owner {
    size_t first;
    size_t length;
    volatile uint8_t *line;
    _Atomic bool stop;
    cts_race_t race;
} owner_t;

/* Increments the byte on each side of the destination. A change of the
 * destination between two increments is a clash. */
static void *count_beside(void *arg)
{
    owner_t *owner           = arg;
    volatile uint8_t *before = owner->line + owner->first - 1;
    volatile uint8_t *after  = before + owner->length + 1;
    uint8_t count = *before, last = before[1];

    cts_race_enter(1);
    while (!cts_race_is_over(&owner->race)) {
        cts_check(NULL, "neighbour-undone",
                  (*before == count) && (*after == count),
                  "the owner's write to a byte beside the destination was "
                  "undone");
        *before = *after = ++count;
        owner->race.clashes += before[1] != last;
        last = before[1];
    }
    owner->stop = true;
    return NULL;
}

static void write_for_a_while(cts_t *t, cts_call_t call, size_t length)
{
    cts_buffer_t *source  = cts_local_buffer(t, call.op, 256);
    uct_completion_t comp = cts_inflight_counter();
    bool is_put           = cts_op_info(call.op)->op_type == CTS_PUT;

    cts_memory_fill(source->memory, source->data, source->length, cts_seed(t),
                    0);
    call.comp = &comp;
    for (size_t i = 0; i + length <= source->length; ++i) {
        call.local = cts_iov(source, is_put ? i : 0, length);
        call.value = i;
        if (cts_call_post(&call) == UCS_INPROGRESS) {
            ++comp.count;
        }
    }
    cts_transfer_flush(t);
    cts_await("COMP-01", "await-completion", "the completions",
              comp.count == 1);
    cts_buffer_free(source);
}

/* The initiator repeats the call until the target's thread has seen enough. */
static void race(cts_t *t, cts_call_t call, size_t length)
{
    owner_t owner = {call.offset, length};
    pthread_t thread;

    cts_race_enter(0);
    cts_barrier(t);
    if (!cts_is(t, CTS_TARGET)) {
        while (!cts_oob_try_recv(t, cts_peer(t), NULL, 0)) {
            write_for_a_while(t, call, length);
        }
        return;
    }
    owner.line = cts_region_at(call.region, 0);
    if (pthread_create(&thread, NULL, count_beside, &owner) != 0) {
        cts_broken("cannot start a thread; raise `ulimit -u`");
    }
    while (cts_is(t, CTS_INITIATOR) && !owner.stop) {
        write_for_a_while(t, call, length);
    }
    cts_await(NULL, "await-thread", "the owner's thread", owner.stop);
    pthread_join(thread, NULL);
    if (!cts_is(t, CTS_INITIATOR)) {
        cts_oob_send(t, cts_peer(t), NULL, 0);
    }
}

/* An operation that writes nothing never clashes, and would skip the case. So a
 * checked transfer to the same bytes comes before the race. */
static void check_and_race(cts_t *t, cts_op_t op, size_t offset, size_t length)
{
    cts_region_t *region          = cts_region_sized(t, CTS_TARGET, 64);
    cts_transfer_params_t checked = {.op     = op,
                                     .region = region,
                                     .offset = offset,
                                     .length = length,
                                     .seed   = cts_mix(cts_seed(t), op),
                                     .value  = 1};

    cts_series_run(t, &checked, 1);
    cts_context("%s", cts_op_info(op)->name);
    race(t, (cts_call_t){op, cts_ep(t), .region = region, .offset = offset},
         length);
}

static void neighbours(cts_t *t)
{
    const size_t length = 10;

    CTS_FOR_OPS (t, op, CTS_EACH_PUT_FORM) {
        if (cts_fit(t, op, length) == length) {
            check_and_race(t, op, 27, length);
        }
    }
}

CTS_CASE(neighbours,
         .about = "Puts leave alone the bytes beside them, which the owner "
                  "writes at the same time.",
         .rules = "RMA-07", .flags = CTS_ALONE | CTS_ANY_MODE,
         .needs.any_op = CTS_EACH_PUT_FORM, .needs.also = "cpu-access");

static void other_half(cts_t *t)
{
    CTS_FOR_OPS (t, op, NARROW_ATOMICS) {
        check_and_race(t, op, (op == CTS_ADD32) ? 24 : 28, sizeof(uint32_t));
    }
}

CTS_CASE(other_half, .area = "atomic",
         .about = "A 32-bit atomic leaves alone the other half of its 64-bit "
                  "word, which the owner writes at the same time.",
         .rules = "AMO-05", .flags = CTS_ALONE | CTS_ANY_MODE,
         .needs.any_op = NARROW_ATOMICS, .needs.also = "cpu-access");
