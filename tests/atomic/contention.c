/* Two parties apply atomics to one word at the same time. */
#include "width.h"

#include <pthread.h>
#include <uct-cts/process.h>
#include <uct-cts/ranks.h>
#include <uct-cts/region.h>

typedef struct party {
    cts_t *t;
    unsigned index; /* 0 leads, and says when it is over */
    cts_op_t op;
    cts_op_t probe; /* The fetch-add of that width */
    cts_region_t *region;
    cts_buffer_t *result; /* NULL: it uses the CPU's atomics */
    uint64_t random;
    uint64_t last; /* What it last left in the word */
    uint64_t ledger;
    cts_race_t race;
    _Atomic bool stop;
} party_t;

static uint64_t apply_by_cpu(party_t *party, cts_op_t op, uint64_t value)
{
    void *word      = cts_region_at(party->region, 0);
    uint32_t narrow = 0;
    uint64_t wide   = 0;

    if (cts_op_info(op)->width == sizeof(narrow)) {
        while (!__atomic_compare_exchange_n(
                (uint32_t *)word, &narrow,
                cts_atomic_apply(op, narrow, value, party->last), false,
                __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
        }
        return narrow;
    }
    while (!__atomic_compare_exchange_n(
            (uint64_t *)word, &wide,
            cts_atomic_apply(op, wide, value, party->last), false,
            __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
    }
    return wide;
}

/* Gives the former value, if the operation fetches. */
static uint64_t apply(party_t *party, cts_op_t op, uint64_t value)
{
    size_t width          = cts_op_info(op)->width;
    uct_completion_t comp = {.count = 2, .status = UCS_OK};
    cts_call_t call       = {.op      = op,
                             .region  = party->region,
                             .value   = value,
                             .compare = party->last,
                             .comp    = &comp};

    if (party->result == NULL) {
        return apply_by_cpu(party, op, value);
    }
    call.ep    = cts_ep(party->t);
    call.local = cts_iov(party->result, 0, width);
    if (cts_call_post(&call) == UCS_INPROGRESS) {
        cts_await("COMP-01", "await-completion", "the completion of a fetch",
                  comp.count == 1);
    }
    if (cts_op_info(op)->form == CTS_FORM_POST) {
        cts_check_ok("FENCE-01", uct_ep_fence(call.ep, 0));
    }
    return cts_region_load(&(cts_region_t){.buffer = party->result}, 0, width);
}

/* If each value that was left in the word was fetched once, the ledgers of all
 * parties add up to the difference between the first value and the last. */
static void fetch_and_book(party_t *party, cts_op_t op)
{
    uint64_t value  = cts_random(&party->random);
    uint64_t former = apply(party, op, value);

    party->race.clashes += former != party->last;
    party->last = cts_atomic_apply(op, former, value, party->last);
    party->ledger += cts_mix(party->last, 0) - cts_mix(former, 0);
}

/* Without a fetch there is no ledger. So each party changes only its half of
 * the word, and looks whether the other has undone that. */
static void post_and_look(party_t *party)
{
    const cts_op_info_t *info = cts_op_info(party->op);
    uint64_t mine             = (CTS_BIT(4 * info->width) - 1)
                    << (4 * info->width * party->index);
    uint64_t value = cts_random(&party->random) & mine;
    uint64_t next  = cts_random(&party->random) & mine, left, found;

    if (info->opcode == UCT_ATOMIC_OP_ADD) {
        value -= party->last & mine;
    } else if (info->opcode == UCT_ATOMIC_OP_AND) {
        value |= ~mine;
    }
    apply(party, party->op, value);
    left  = cts_atomic_apply(party->op, party->last, value, 0) & mine;
    found = apply(party, party->probe, next - left);
    cts_check(NULL, "update-lost", (found & mine) == left,
              "an update was lost: the word holds 0x%jx, and its half 0x%jx "
              "should hold 0x%jx",
              (uintmax_t)found, (uintmax_t)mine, (uintmax_t)left);
    party->race.clashes += ((found ^ party->last) & ~mine) != 0;
    party->last = (found & ~mine) | next;
}

static void step(party_t *party)
{
    const cts_op_info_t *info = cts_op_info(party->op);

    if (info->form == CTS_FORM_POST) {
        post_and_look(party);
        return;
    }
    fetch_and_book(party, party->op);
    if ((info->opcode == UCT_ATOMIC_OP_AND) ||
        (info->opcode == UCT_ATOMIC_OP_OR)) {
        /* Or the word would soon stay the same. */
        fetch_and_book(party, party->probe);
    }
}

static party_t join(cts_t *t, unsigned index, cts_op_t op, cts_region_t *region)
{
    cts_context("%s", cts_op_info(op)->name);
    return (party_t){.t      = t,
                     .index  = index,
                     .op     = op,
                     .region = region,
                     .probe  = probe_of(cts_instance(t)),
                     .random = cts_mix(cts_seed(t), (2 * op) + index)};
}

/* An initiator's part. It ends by telling the target its ledger. */
static void contend(party_t *party, bool has_follower)
{
    cts_t *t = party->t;

    party->result = cts_guarded_alloc(cts_entity(t), sizeof(uint64_t));
    if (party->index == 0) {
        while (!cts_race_is_over(&party->race)) {
            step(party);
        }
        if (has_follower) {
            cts_oob_send(t, 1, NULL, 0);
        }
    } else {
        while ((++party->race.steps % 256 != 0) ||
               !cts_oob_try_recv(t, 0, NULL, 0)) {
            step(party);
        }
    }
    cts_transfer_flush(t);
    cts_buffer_free(party->result);
    cts_oob_send(t, cts_peer(t), &party->ledger, sizeof(party->ledger));
}

static uint64_t hear_ledger(cts_t *t, unsigned rank)
{
    uint64_t ledger;

    cts_oob_recv(t, rank, &ledger, sizeof(ledger));
    return ledger;
}

/* The target checks the ledgers, and clears the word for the next race. */
static void settle(const party_t *party, uint64_t ledgers)
{
    const cts_op_info_t *info = cts_op_info(party->op);
    uint64_t word             = cts_region_load(party->region, 0, info->width);

    cts_check(NULL, "chain-broken",
              (info->form == CTS_FORM_POST) ||
                      (ledgers == cts_mix(word, 0) - cts_mix(0, 0)),
              "an update was lost or a value fetched twice: what was fetched "
              "and left forms no chain from 0 to 0x%jx",
              (uintmax_t)word);
    cts_region_store(party->region, 0, info->width, 0);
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
    size_t width         = cts_op_info(probe_of(cts_instance(t)))->width;
    cts_region_t *region = open_word(t, width);

    CTS_FOR_OPS (t, op, atomics_of(width)) {
        party_t party = join(t, cts_rank(t), op, region);

        cts_barrier(t);
        if (cts_is(t, CTS_INITIATOR)) {
            contend(&party, true);
        } else {
            settle(&party, hear_ledger(t, 0) + hear_ledger(t, 1));
        }
    }
}

CTS_CASE(contention,
         .about = "Two processes that apply atomics to one word at the same "
                  "time lose no update and fetch no value twice.",
         .rules = "AMO-06", .each = CTS_EACH_MEMORY, .params = "32 64",
         .unmet = lacks_probe, .ranks = 3, .setup = CTS_SETUP_ONE_WAY,
         .flags = CTS_NEEDS_PEER | CTS_ALONE | CTS_ANY_MODE);

static void *contend_by_cpu(void *arg)
{
    party_t *party = arg;

    cts_race_enter(party->index);
    cts_set_rule("AMO-07");
    cts_context("%s", cts_op_info(party->op)->name);
    while (!party->stop) {
        step(party);
    }
    return NULL;
}

static void against_cpu(cts_t *t)
{
    size_t width         = cts_op_info(probe_of(cts_instance(t)))->width;
    cts_region_t *region = open_word(t, width);

    CTS_FOR_OPS (t, op, atomics_of(width)) {
        party_t initiator = join(t, 0, op, region),
                owner     = join(t, 1, op, region);
        pthread_t thread  = {0};
        uint64_t ledger;

        if (cts_is(t, CTS_TARGET) &&
            (pthread_create(&thread, NULL, contend_by_cpu, &owner) != 0)) {
            cts_broken("cannot start a thread; raise `ulimit -u`");
        }
        cts_barrier(t);
        if (cts_is(t, CTS_INITIATOR)) {
            contend(&initiator, false);
        }
        if (cts_is(t, CTS_TARGET)) {
            ledger     = hear_ledger(t, 0);
            owner.stop = true;
            pthread_join(thread, NULL);
            settle(&owner, ledger + owner.ledger);
        }
    }
}

static const char *lacks_cpu_word(const cts_instance_t *instance)
{
    return instance->remote->host_access ? lacks_probe(instance) :
                                           "the CPU cannot touch this memory";
}

CTS_CASE(against_cpu,
         .about = "Atomics lose nothing against those that the word's owner "
                  "applies with its CPU at the same time.",
         .rules = "AMO-07", .params = "32 64", .unmet = lacks_cpu_word,
         .flags       = CTS_ALONE | CTS_ANY_MODE,
         .needs.iface = UCT_IFACE_FLAG_ATOMIC_CPU);
