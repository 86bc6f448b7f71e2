/* Each atomic operation computes the right value, in the right bytes. */
#include <uct-cts/region.h>

/* Carries and signs at each byte, half and word; both guard bytes. */
static const uint64_t edges[] = {0,
                                 1,
                                 0xc,
                                 0xa,
                                 0xff,
                                 0xffff,
                                 0x10000,
                                 0x7fffffff,
                                 0x80000000,
                                 0xffffffff,
                                 0x100000000,
                                 0xffffffff00000000,
                                 0x7fffffffffffffff,
                                 0x8000000000000000,
                                 0xffffffffffffffff,
                                 0x6b6b6b6b6b6b6b6b,
                                 0xd1d1d1d1d1d1d1d1};

#define EDGES      CTS_COUNT(edges)
#define EDGE_PAIRS (EDGES * EDGES)
#define BIT_WALKS  ((size_t)128)
#define SAMPLES    (EDGE_PAIRS + BIT_WALKS + 64)

/* The words lie apart, and at each aligned place in a cache line. */
#define SPACING (CTS_GUARD_SIZE + 128)

/* Each pair of edges, then each bit set and cleared, then seeded operands. A
 * compare-swap also gets a mismatch in each single bit. */
static cts_transfer_params_t sample(cts_t *t, cts_region_t *region, size_t i)
{
    size_t width                 = cts_op_info(cts_op(t))->width;
    uint64_t mask                = UINT64_MAX >> (64 - (8 * width));
    uint64_t random              = cts_mix(cts_seed(t), i);
    uint64_t mismatch            = 0;
    cts_transfer_params_t atomic = {.region = region, .seed = random};

    atomic.offset  = (i * SPACING) + (i * width % 64);
    atomic.initial = cts_random(&random);
    atomic.value   = cts_random(&random);
    if (i < EDGE_PAIRS) {
        atomic.initial = edges[i / EDGES];
        atomic.value   = edges[i % EDGES];
    } else if (i < EDGE_PAIRS + BIT_WALKS) {
        mismatch     = CTS_BIT(i / 2 % (8 * width));
        atomic.value = (i % 2 == 0) ? mismatch : ~mismatch;
    } else if (i % 2 == 0) {
        mismatch = edges[i / 2 % EDGES];
    }
    if (i == SAMPLES - 1) {
        atomic.offset = region->length - width;
    }
    atomic.initial &= mask;
    atomic.value &= mask;
    atomic.compare = (atomic.initial ^ mismatch) & mask;
    return atomic;
}

typedef enum symptom {
    UNCHANGED,
    CLEARED,
    OTHER
} symptom_t;

/* A completed fetch has had its effect, so there is nothing to wait for. Each
 * symptom is reported once and the case goes on, so that none hides another. */
static void check_word(cts_t *t, const cts_transfer_params_t *atomic,
                       bool *reported)
{
    static const char *const names[] = {"was left unchanged", "was cleared",
                                        "is wrong"};
    const cts_op_info_t *info        = cts_op_info(cts_op(t));
    uint64_t right = cts_atomic_apply(cts_op(t), atomic->initial, atomic->value,
                                      atomic->compare);
    uint64_t word =
            cts_region_load(atomic->region, atomic->offset, info->width);
    symptom_t symptom = (word == 0) ? CLEARED : OTHER;

    if (word == right) {
        return;
    }
    if ((word == atomic->initial) && (word != 0)) {
        symptom = UNCHANGED;
    } else if (word == atomic->initial) {
        /* Zero stayed zero: it is whichever other words have shown. */
        symptom = reported[CLEARED] ? CLEARED : UNCHANGED;
    }
    if (!reported[symptom]) {
        reported[symptom] = true;
        cts_fact("word", (symptom == UNCHANGED) ? "unchanged" :
                         (symptom == CLEARED)   ? "cleared" :
                                                  "other");
        cts_expect(info->rule, "wrong-word", false,
                   "the word %s: %s of 0x%jx on 0x%jx left 0x%jx, not 0x%jx",
                   names[symptom], info->name, (uintmax_t)atomic->value,
                   (uintmax_t)atomic->initial, (uintmax_t)word,
                   (uintmax_t)right);
    }
    cts_region_store(atomic->region, atomic->offset, info->width, right);
}

static void values(cts_t *t)
{
    cts_region_t *region = cts_region_sized(t, CTS_TARGET, SAMPLES * SPACING);
    bool reported[OTHER + 1] = {false};
    cts_transfer_params_t atomic;

    for (size_t i = 0; cts_is(t, CTS_TARGET) && (i < SAMPLES); ++i) {
        atomic = sample(t, region, i);
        cts_target_prepare(t, &atomic);
    }
    cts_barrier(t);
    for (size_t i = 0; cts_is(t, CTS_INITIATOR) && (i < SAMPLES); ++i) {
        atomic = sample(t, region, i);
        cts_transfer_start(t, &atomic);
    }
    cts_transfer_flush(t);
    cts_barrier(t);
    /* Backwards, so that words that began as zero come last. */
    for (size_t i = SAMPLES; cts_is(t, CTS_TARGET) && (i-- > 0);) {
        atomic = sample(t, region, i);
        if (cts_op_info(cts_op(t))->form == CTS_FORM_FETCH) {
            check_word(t, &atomic, reported);
        }
        cts_target_await(t, &atomic);
    }
}

CTS_CASE(values,
         .about = "An atomic operation leaves and fetches the right value, for "
                  "operands at each carry, sign and half-word edge.",
         .rules = "AMO-02 AMO-03 AMO-04 AMO-05",
         .each  = CTS_EACH_ATOMIC | CTS_EACH_MEMORY);
