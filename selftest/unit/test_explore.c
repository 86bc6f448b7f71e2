#include "unit.h"

#include <uct-cts/core.h>

#include "explore/search.h"

#define HEAD "uct-cts-sequence 1\ntransport t\ndevice d\nranks 2\n"

static const cts_resource_t network = {
        .device_type                  = UCT_DEVICE_TYPE_NET,
        .md_attr.cap.access_mem_types = CTS_BIT(UCS_MEMORY_TYPE_HOST),
        .attr.cap = {.flags = UCT_IFACE_FLAG_CONNECT_TO_IFACE |
                              UCT_IFACE_FLAG_CONNECT_TO_EP |
                              UCT_IFACE_FLAG_AM_SHORT |
                              UCT_IFACE_FLAG_AM_BCOPY |
                              UCT_IFACE_FLAG_PUT_ZCOPY |
                              UCT_IFACE_FLAG_PENDING | UCT_IFACE_FLAG_CB_SYNC |
                              UCT_IFACE_FLAG_ERRHANDLE_PEER_FAILURE,
                     .am  = {.max_short = 100, .max_bcopy = 8000},
                     .put = {.max_zcopy = SIZE_MAX, .max_iov = 1}}};

static const cts_resource_t shared_memory = {
        .device_type                  = UCT_DEVICE_TYPE_SHM,
        .md_attr.cap.access_mem_types = CTS_BIT(UCS_MEMORY_TYPE_HOST),
        .attr.cap = {.flags = UCT_IFACE_FLAG_CONNECT_TO_IFACE |
                              UCT_IFACE_FLAG_AM_SHORT | UCT_IFACE_FLAG_CB_SYNC,
                     .am = {.max_short = 100}}};

static const cts_resource_t manager = {.resource_type = CTS_RESOURCE_CM};

static const cts_resource_t *const resources[] = {&network, &shared_memory,
                                                  &manager};

static cts_sequence_t sequence_of(const char *steps)
{
    char *text = cts_format(HEAD "%s\nend\n", steps);
    cts_sequence_t sequence;

    for (char *c = text; (c = strchr(c, ';')) != NULL;) {
        *c = '\n';
    }
    assert_null(cts_sequence_parse(text, &sequence));
    free(text);
    return sequence;
}

static cts_sequence_t generated(const cts_resource_t *resource, uint64_t seed)
{
    cts_sequence_t sequence = {.transport = "t", .device = "d"};

    cts_generate(resource, seed, &sequence);
    return sequence;
}

static unsigned legal_steps(const cts_resource_t *resource,
                            const cts_sequence_t *sequence)
{
    cts_model_t model = cts_model_start(resource, sequence->ranks);
    unsigned count    = 0;

    while ((count < sequence->count) &&
           (cts_model_step(&model, &sequence->steps[count]) == NULL)) {
        ++count;
    }
    return count;
}

static void assert_same_steps(const cts_sequence_t *a, const cts_sequence_t *b)
{
    assert_int_equal(a->ranks, b->ranks);
    assert_int_equal(a->count, b->count);
    assert_memory_equal(a->steps, b->steps, a->count * sizeof(cts_step_t));
}

#define CONNECT "connect ep=0 rank=0 peer=1;"
#define PAIR    "pair ep=0 rank=0 peer=1;"
#define SEND    "post ep=0 op=am_short length=8;"
#define DIAL    "listen rank=1;dial ep=0 rank=0 peer=1;"

static void the_model_judges_the_last_step(void **state)
{
    static const struct {
        const cts_resource_t *resource;
        bool legal;
        const char *steps;
    } table[] = {
            {&network, false, SEND},
            {&network, false, CONNECT CONNECT},
            {&network, true, CONNECT "post ep=0 op=am_short length=100"},
            {&network, false, CONNECT "post ep=0 op=am_short length=101"},
            {&network, false, CONNECT "post ep=0 op=get_zcopy length=8"},
            {&network, false, CONNECT SEND "destroy ep=0"},
            {&network, true, CONNECT SEND "flush ep=0;destroy ep=0"},
            {&network, true, CONNECT SEND "cancel ep=0;destroy ep=0"},
            {&network, false, CONNECT "cancel ep=0;" SEND},
            {&network, false,
             CONNECT
             "pending ep=0 op=am_short length=8;cancel ep=0;destroy ep=0"},
            {&network, false, CONNECT "close rank=0"},
            {&network, true, CONNECT SEND "exit rank=1;" SEND},
            {&network, false, "exit rank=1;" CONNECT},
            {&network, true, "close rank=1;open rank=1;" CONNECT},
            {&network, false, PAIR SEND "cancel ep=1;flush ep=0"},
            {&network, false, PAIR SEND "cancel ep=1;flush_iface rank=0"},
            {&network, true, PAIR SEND "cancel ep=1;destroy ep=1;flush ep=0"},
            {&network, false, "listen rank=0"},
            {&shared_memory, false, PAIR},
            {&shared_memory, false, CONNECT "cancel ep=0"},
            {&shared_memory, false, CONNECT SEND "exit rank=1"},
            {&shared_memory, false, CONNECT "exit rank=1;" SEND},
            {&shared_memory, true, CONNECT "exit rank=1;destroy ep=0"},
            {&manager, false, "dial ep=0 rank=0 peer=1"},
            {&manager, false, DIAL "accept ep=1"},
            {&manager, true, DIAL "unlisten rank=1;request ep=0"},
            {&manager, false, DIAL "request ep=0;unlisten rank=1;accept ep=1"},
            {&manager, false, DIAL "request ep=0;reject ep=1;notify ep=0"},
            {&manager, true,
             DIAL "request ep=0;accept ep=1;notify ep=0;disconnect ep=1"}};

    for (size_t i = 0; i < CTS_COUNT(table); ++i) {
        cts_sequence_t sequence = sequence_of(table[i].steps);

        if (legal_steps(table[i].resource, &sequence) !=
            sequence.count - !table[i].legal) {
            fail_msg("misjudged: %s", table[i].steps);
        }
    }
}

static void sequences_are_legal_repeatable_and_use_each_step(void **state)
{
    uint64_t kinds = 0;

    for (uint64_t seed = 0; seed < 900; ++seed) {
        const cts_resource_t *resource = resources[seed % CTS_COUNT(resources)];
        cts_sequence_t sequence        = generated(resource, seed),
                       again           = generated(resource, seed);

        assert_int_equal(legal_steps(resource, &sequence), sequence.count);
        assert_same_steps(&sequence, &again);
        for (unsigned i = 0; i < sequence.count; ++i) {
            kinds |= CTS_BIT(sequence.steps[i].kind);
        }
    }
    assert_int_equal(kinds, CTS_BIT(CTS_STEP_LAST) - 1);
}

static void text_gives_the_sequence_back_unless_it_is_cut(void **state)
{
    for (uint64_t seed = 0; seed < 300; ++seed) {
        cts_sequence_t sequence = generated(
                               resources[seed % CTS_COUNT(resources)], seed),
                       parsed;
        char *text = cts_sequence_format(&sequence), *error;

        assert_null(cts_sequence_parse(text, &parsed));
        assert_same_steps(&sequence, &parsed);
        text[cts_mix(seed, 1) % (strlen(text) - 1)] = '\0';
        error = cts_sequence_parse(text, &parsed);
        assert_non_null(error);
        free(error);
        free(text);
    }
}

static bool holds_shape(void *shape, const cts_sequence_t *candidate)
{
    assert_int_equal(legal_steps(&network, candidate), candidate->count);
    return cts_find_shape(candidate, shape) >= 0;
}

static void a_planted_shape_is_shrunk_and_excluded(void **state)
{
    cts_sequence_t shape =
            sequence_of(CONNECT "post ep=0 op=put_zcopy length=8;fence ep=0");
    unsigned found = 0;

    for (uint64_t seed = 0; seed < 1000; ++seed) {
        cts_sequence_t shrunk = generated(&network, seed), filtered = shrunk;

        cts_exclude_shape(&network, &filtered, &shape);
        assert_false(holds_shape(&shape, &filtered));
        if (!holds_shape(&shape, &shrunk)) {
            assert_same_steps(&filtered, &shrunk);
            continue;
        }
        ++found;
        cts_shrink(&network, &shrunk, holds_shape, &shape);
        assert_true(holds_shape(&shape, &shrunk));
        assert_int_equal(shrunk.count, shape.count);
        assert_int_equal(shrunk.ranks, 2);
        assert_int_equal(shrunk.steps[1].kind, CTS_STEP_POST);
        assert_uint_in_range(shrunk.steps[1].length, 0, 8);
    }
    assert_true(found > 10);
}

static void a_shape_matches_after_renumbering(void **state)
{
    cts_sequence_t shape   = sequence_of(CONNECT "connect ep=2 rank=1 peer=0"),
                   swapped = sequence_of("connect ep=4 rank=1 peer=0;" CONNECT),
                   one_way = sequence_of(CONNECT "connect ep=2 rank=0 peer=1");

    assert_int_equal(cts_find_shape(&swapped, &shape), 1);
    assert_int_equal(cts_find_shape(&one_way, &shape), -1);
}

UNIT_MAIN(cmocka_unit_test(the_model_judges_the_last_step),
          cmocka_unit_test(sequences_are_legal_repeatable_and_use_each_step),
          cmocka_unit_test(text_gives_the_sequence_back_unless_it_is_cut),
          cmocka_unit_test(a_planted_shape_is_shrunk_and_excluded),
          cmocka_unit_test(a_shape_matches_after_renumbering));
