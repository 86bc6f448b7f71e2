/*
 * A put that reads and rewrites the bytes around its destination looks right,
 * until their owner writes them at the same moment.
 */
#include <uct-cts.h>

#include <pthread.h>

/* The puts go to the middle of one cache line. */
#define FIRST  27
#define LENGTH 10

typedef struct owner {
    volatile uint8_t *line;
    _Atomic bool stop;
    cts_race_t race;
} owner_t;

static void *count_beside(void *arg)
{
    owner_t *owner         = arg;
    volatile uint8_t *line = owner->line;
    uint8_t count = line[FIRST - 1], last = line[FIRST];

    cts_race_enter(1);
    while (!cts_race_is_over(&owner->race)) {
        cts_check("RMA-07",
                  (line[FIRST - 1] == count) && (line[FIRST + LENGTH] == count),
                  "a put undid the owner's write to the byte beside its "
                  "destination");
        line[FIRST - 1] = line[FIRST + LENGTH] = ++count;
        owner->race.clashes += line[FIRST] != last;
        last = line[FIRST];
    }
    owner->stop = true;
    return NULL;
}

static void put_for_a_while(cts_t *t, cts_op_t op, cts_region_t *region,
                            cts_buffer_t *source)
{
    for (size_t i = 0; i + LENGTH <= source->length; ++i) {
        cts_call_post(&(cts_call_t){.op     = op,
                                    .ep     = cts_ep(t),
                                    .region = region,
                                    .offset = FIRST,
                                    .local  = cts_iov(source, i, LENGTH)});
    }
    cts_flush(t);
}

static void neighbours(cts_t *t)
{
    cts_region_t *region = cts_region_sized(t, CTS_TARGET, 64);
    cts_buffer_t *source = cts_output(cts_entity(t), 256);

    cts_pattern_fill(source->data, source->length, cts_seed(t), 0);
    cts_race_enter(0);
    CTS_FOR_OPS(t, op, CTS_EACH_PUT_FORM)
    {
        owner_t owner = {.stop = cts_fit(t, op, LENGTH) != LENGTH};
        pthread_t thread;

        if (owner.stop) {
            continue;
        }
        cts_context("%s", cts_op_info(op)->name);
        cts_barrier(t);
        if (!cts_is(t, CTS_TARGET)) {
            while (!cts_try_hear(t, cts_peer(t), NULL, 0)) {
                put_for_a_while(t, op, region, source);
            }
            continue;
        }
        owner.line = cts_region_at(region, 0);
        if (pthread_create(&thread, NULL, count_beside, &owner) != 0) {
            cts_broken("cannot start a thread; raise `ulimit -u`");
        }
        while (cts_is(t, CTS_INITIATOR) && !owner.stop) {
            put_for_a_while(t, op, region, source);
        }
        cts_await(NULL, "the owner's thread", owner.stop);
        pthread_join(thread, NULL);
        if (!cts_is(t, CTS_INITIATOR)) {
            cts_tell(t, cts_peer(t), NULL, 0);
        }
    }
}

static const char *needs_host_access(const cts_instance_t *instance)
{
    return instance->remote->host_access ?
                   NULL :
                   "the owner's thread cannot write GPU memory";
}

CTS_CASE(neighbours,
         .about = "Puts leave alone the bytes beside them, which the owner "
                  "writes at the same time.",
         .rules = "RMA-07", .flags = CTS_ALONE | CTS_ANY_MODE,
         .needs.any_op = CTS_EACH_PUT_FORM, .unmet = needs_host_access);
