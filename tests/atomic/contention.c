/*
 * Two sides apply atomics to one word at the same time. A side is an initiator,
 * or a thread of the target that uses the CPU's atomics.
 */
#include "width.h"

#include <pthread.h>
#include <uct-cts/process.h>
#include <uct-cts/ranks.h>
#include <uct-cts/region.h>

CTS_NEED("fetch-add", "lacks a fetch-add of this width",
         cts_op_supported(&resource->attr, fetch_add_of(instance)));
CTS_NEED("host-result", "fetches only into host memory",
         instance->local == &cts_host_memory);

typedef struct side {
    cts_t *t;
    unsigned index; /* Side 0 decides when the race is over */
    cts_op_t op;
    cts_op_t fetch_add; /* Of the same width as `op` */
    cts_region_t *region;
    cts_buffer_t *result; /* NULL: it uses the CPU's atomics */
    uint64_t random;
    uint64_t last;     /* What it last left in the word */
    uint64_t checksum; /* See fetch_and_sum() */
    cts_race_t race;
    _Atomic bool stop;
} side_t;

static uint64_t apply_by_cpu(side_t *side, cts_op_t op, uint64_t value)
{
    void *word      = cts_region_at(side->region, 0);
    uint32_t narrow = 0;
    uint64_t wide   = 0;

    if (cts_op_info(op)->width == sizeof(narrow)) {
        while (!__atomic_compare_exchange_n(
                (uint32_t *)word, &narrow,
                cts_atomic_apply(op, narrow, value, side->last), false,
                __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
        }
        return narrow;
    }
    while (!__atomic_compare_exchange_n(
            (uint64_t *)word, &wide,
            cts_atomic_apply(op, wide, value, side->last), false,
            __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
    }
    return wide;
}

/* Gives the former value, if the operation fetches. */
static uint64_t apply(side_t *side, cts_op_t op, uint64_t value)
{
    size_t width          = cts_op_info(op)->width;
    uct_completion_t comp = cts_counter(1);
    cts_call_t call       = {.op      = op,
                             .region  = side->region,
                             .value   = value,
                             .compare = side->last,
                             .comp    = &comp};

    if (side->result == NULL) {
        return apply_by_cpu(side, op, value);
    }
    call.ep    = cts_ep(side->t);
    call.local = cts_iov(side->result, 0, width);
    if (cts_call_post(&call) == UCS_INPROGRESS) {
        cts_await("COMP-01", "await-completion", "the completion of a fetch",
                  comp.count == 0);
    }
    if (cts_op_info(op)->form == CTS_FORM_POST) {
        cts_check_ok("FENCE-01", uct_ep_fence(call.ep, 0));
    }
    return cts_region_load(&(cts_region_t){.buffer = side->result}, 0, width);
}

/* Adds the hash of the value that it leaves to the checksum, and subtracts the
 * hash of the one that it fetched. If each value was fetched exactly once, all
 * terms of the two sides cancel but those of the first value and the last. */
static void fetch_and_sum(side_t *side, cts_op_t op)
{
    uint64_t value  = cts_random(&side->random);
    uint64_t former = apply(side, op, value);

    side->race.clashes += former != side->last;
    side->last = cts_atomic_apply(op, former, value, side->last);
    side->checksum += cts_mix(side->last, 0) - cts_mix(former, 0);
}

/* Without a fetch there is no checksum. So each side changes only its half of
 * the word, and checks whether the other has undone that. */
static void post_and_verify(side_t *side)
{
    const cts_op_info_t *info = cts_op_info(side->op);
    uint64_t mine             = (CTS_BIT(4 * info->width) - 1)
                    << (4 * info->width * side->index);
    uint64_t value = cts_random(&side->random) & mine;
    uint64_t next  = cts_random(&side->random) & mine, left, found;

    if (info->opcode == UCT_ATOMIC_OP_ADD) {
        value -= side->last & mine;
    } else if (info->opcode == UCT_ATOMIC_OP_AND) {
        value |= ~mine;
    }
    apply(side, side->op, value);
    left  = cts_atomic_apply(side->op, side->last, value, 0) & mine;
    found = apply(side, side->fetch_add, next - left);
    cts_check(NULL, "update-lost", (found & mine) == left,
              "an update was lost: the word holds 0x%jx, and its half 0x%jx "
              "should hold 0x%jx",
              (uintmax_t)found, (uintmax_t)mine, (uintmax_t)left);
    side->race.clashes += ((found ^ side->last) & ~mine) != 0;
    side->last = (found & ~mine) | next;
}

static void step(side_t *side)
{
    const cts_op_info_t *info = cts_op_info(side->op);

    if (info->form == CTS_FORM_POST) {
        post_and_verify(side);
        return;
    }
    fetch_and_sum(side, side->op);
    if ((info->opcode == UCT_ATOMIC_OP_AND) ||
        (info->opcode == UCT_ATOMIC_OP_OR)) {
        /* Or the word would soon stay the same. */
        fetch_and_sum(side, side->fetch_add);
    }
}

static side_t side_of(cts_t *t, unsigned index, cts_op_t op,
                      cts_region_t *region)
{
    cts_context("%s", cts_op_info(op)->name);
    return (side_t){.t         = t,
                    .index     = index,
                    .op        = op,
                    .region    = region,
                    .fetch_add = fetch_add_of(cts_instance(t)),
                    .random    = cts_mix(cts_seed(t), (2 * op) + index)};
}

/* An initiator's part. It ends by sending its checksum to the target. */
static void contend(side_t *side, bool has_second_initiator)
{
    cts_t *t = side->t;

    side->result = cts_guarded_alloc(cts_entity(t), sizeof(uint64_t));
    if (side->index == 0) {
        while (!cts_race_is_over(&side->race)) {
            step(side);
        }
        if (has_second_initiator) {
            cts_oob_send(t, 1, NULL, 0);
        }
    } else {
        while ((++side->race.steps % 256 != 0) ||
               !cts_oob_try_recv(t, 0, NULL, 0)) {
            step(side);
        }
    }
    cts_transfer_flush(t);
    cts_buffer_free(side->result);
    cts_oob_send(t, cts_peer(t), &side->checksum, sizeof(side->checksum));
}

static uint64_t recv_checksum(cts_t *t, unsigned rank)
{
    uint64_t checksum;

    cts_oob_recv(t, rank, &checksum, sizeof(checksum));
    return checksum;
}

/* The target checks the checksums, and clears the word for the next race. */
static void check_chain(const side_t *side, uint64_t checksums)
{
    const cts_op_info_t *info = cts_op_info(side->op);
    uint64_t word             = cts_region_load(side->region, 0, info->width);

    cts_check(NULL, "chain-broken",
              (info->form == CTS_FORM_POST) ||
                      (checksums == cts_mix(word, 0) - cts_mix(0, 0)),
              "an update was lost or a value fetched twice: what was fetched "
              "and left forms no chain from 0 to 0x%jx",
              (uintmax_t)word);
    cts_region_store(side->region, 0, info->width, 0);
}

static cts_region_t *open_word(cts_t *t, size_t width)
{
    cts_region_t *region = cts_region_sized(t, CTS_TARGET, width);

    if (cts_is(t, CTS_TARGET)) {
        cts_region_store(region, 0, width, 0);
    }
    if (cts_is(t, CTS_INITIATOR)) {
        cts_race_enter(cts_rank(t));
    }
    return region;
}

static void contention(cts_t *t)
{
    size_t width         = cts_op_info(fetch_add_of(cts_instance(t)))->width;
    cts_region_t *region = open_word(t, width);

    CTS_FOR_OPS (t, op, atomics_of(width)) {
        side_t side = side_of(t, cts_rank(t), op, region);

        cts_barrier(t);
        if (cts_is(t, CTS_INITIATOR)) {
            contend(&side, true);
        } else {
            check_chain(&side, recv_checksum(t, 0) + recv_checksum(t, 1));
        }
    }
}

CTS_CASE(contention,
         .about = "Two processes that apply atomics to one word at the same "
                  "time lose no update and fetch no value twice.",
         .rules = "AMO-06", .each = CTS_EACH_MEMORY, .params = "32 64",
         .needs.also = "fetch-add host-result", .ranks = 3,
         .setup = CTS_SETUP_ONE_WAY,
         .flags = CTS_NEEDS_PEER | CTS_ALONE | CTS_ANY_MODE);

static void *contend_by_cpu(void *arg)
{
    side_t *side = arg;

    cts_race_enter(side->index);
    cts_set_rule("AMO-07");
    cts_context("%s", cts_op_info(side->op)->name);
    while (!side->stop) {
        step(side);
    }
    return NULL;
}

static void against_cpu(cts_t *t)
{
    size_t width         = cts_op_info(fetch_add_of(cts_instance(t)))->width;
    cts_region_t *region = open_word(t, width);

    CTS_FOR_OPS (t, op, atomics_of(width)) {
        side_t initiator = side_of(t, 0, op, region),
               owner     = side_of(t, 1, op, region);
        pthread_t thread = {0};
        uint64_t checksum;

        if (cts_is(t, CTS_TARGET) &&
            (pthread_create(&thread, NULL, contend_by_cpu, &owner) != 0)) {
            cts_broken("cannot start a thread; raise `ulimit -u`");
        }
        cts_barrier(t);
        if (cts_is(t, CTS_INITIATOR)) {
            contend(&initiator, false);
        }
        if (cts_is(t, CTS_TARGET)) {
            checksum   = recv_checksum(t, 0);
            owner.stop = true;
            pthread_join(thread, NULL);
            check_chain(&owner, checksum + owner.checksum);
        }
    }
}

CTS_CASE(against_cpu,
         .about = "Atomics lose nothing against those that the word's owner "
                  "applies with its CPU at the same time.",
         .rules = "AMO-07", .params = "32 64",
         .needs.also  = "cpu-access fetch-add host-result",
         .flags       = CTS_ALONE | CTS_ANY_MODE,
         .needs.iface = UCT_IFACE_FLAG_ATOMIC_CPU);
