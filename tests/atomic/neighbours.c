/* An atomic operation that rewrites what lies beside its word looks right. */
#include <uct-cts.h>

#include <pthread.h>

static void result_at_edge(cts_t *t)
{
    cts_region_t *region = cts_region_sized(t, CTS_TARGET, sizeof(uint64_t));

    CTS_FOR_OPS(t, op, cts_is(t, CTS_INITIATOR) ? CTS_EACH_FETCH_ATOMIC : 0) {
        for (size_t edge = CTS_AT_START; edge != 0; ++edge) {
            size_t width = cts_op_info(op)->width;
            uct_completion_t comp = {.count = 2, .status = UCS_OK};
            cts_buffer_t *result = cts_buffer_create(cts_entity(t), &(cts_buffer_params_t){width, .alignment = edge});

            cts_context("%s", cts_op_info(op)->name);
            if (cts_call_post(&(cts_call_t){op, cts_ep(t), cts_iov(result, 0, width), .region = region, .comp = &comp}) == UCS_INPROGRESS) {
                cts_await("COMP-01", "the completion of a fetch", comp.count == 1);
            }
            cts_buffer_check(result, NULL);
        }
    }
}

CTS_CASE(result_at_edge,
         .about = "A fetch touches no byte beside its result, which lies against an inaccessible page.",
         .rules = "AMO-05", .flags = CTS_ANY_MODE, .needs.any_op = CTS_EACH_FETCH_ATOMIC);

typedef struct owner {
    volatile uint32_t *words; /* The middle one of three is the initiator's */
    _Atomic bool stop;
    cts_race_t race;
} owner_t;

static void *count_beside(void *arg)
{
    owner_t *owner = arg;
    volatile uint32_t *words = owner->words;
    uint32_t count = words[0], last = words[1];

    cts_race_enter(1);
    while (!cts_race_is_over(&owner->race)) {
        cts_check("AMO-05", (words[0] == count) && (words[2] == count),
                  "an atomic operation undid the owner's write to the word beside it");
        words[0] = words[2] = ++count;
        owner->race.clashes += words[1] != last;
        last = words[1];
    }
    owner->stop = true;
    return NULL;
}

static void apply_for_a_while(cts_t *t, cts_region_t *region, cts_buffer_t *result, uint64_t *random)
{
    uct_completion_t comp = {.count = 1, .status = UCS_OK};

    for (unsigned i = 0; i < 16; ++i) {
        CTS_FOR_OPS(t, op, CTS_EACH_ATOMIC) {
            cts_call_t call = {op, cts_ep(t), cts_iov(result, 0, sizeof(uint32_t)), .region = region,
                               .offset = sizeof(uint32_t), .value = cts_random(random), .comp = &comp};

            if ((cts_op_info(op)->width == sizeof(uint32_t)) && (cts_call_post(&call) == UCS_INPROGRESS)) {
                ++comp.count;
            }
        }
    }
    cts_flush(t);
    cts_await("COMP-01", "the completions of the fetches", comp.count == 1);
}

static void neighbours(cts_t *t)
{
    cts_region_t *region = cts_region_sized(t, CTS_TARGET, 3 * sizeof(uint32_t));
    cts_buffer_t *result = cts_output(cts_entity(t), sizeof(uint32_t));
    uint64_t random      = cts_seed(t);
    static owner_t owner;
    pthread_t thread;

    cts_race_enter(0);
    cts_barrier(t);
    if (!cts_is(t, CTS_TARGET)) {
        while (!cts_try_hear(t, cts_peer(t), NULL, 0)) {
            apply_for_a_while(t, region, result, &random);
        }
        return;
    }
    owner.words = cts_region_at(region, 0);
    if (pthread_create(&thread, NULL, count_beside, &owner) != 0) {
        cts_broken("cannot start a thread; raise `ulimit -u`");
    }
    while (cts_is(t, CTS_INITIATOR) && !owner.stop) {
        apply_for_a_while(t, region, result, &random);
    }
    cts_await(NULL, "the owner's thread", owner.stop);
    pthread_join(thread, NULL);
    if (!cts_is(t, CTS_INITIATOR)) {
        cts_tell(t, cts_peer(t), NULL, 0);
    }
}

CTS_CASE(neighbours,
         .about = "32-bit atomics leave alone the words beside theirs, which the owner writes at the same time.",
         .rules = "AMO-05", .flags = CTS_ALONE | CTS_ANY_MODE,
         .needs.iface = UCT_IFACE_FLAG_ATOMIC_CPU, .needs.any_op = CTS_BIT(CTS_ADD32));
