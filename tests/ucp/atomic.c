/* UCP's atomic operations. */
#include "window.h"

#include <inttypes.h>
#include <string.h>

#define ROUNDS 4

/* The operand lies between guard bytes. */
#define OFFSET 64

typedef struct operation {
    const char *name;
    ucp_atomic_op_t opcode;
    bool fetches;
} operation_t;

static const operation_t operations[] = {{"add", UCP_ATOMIC_OP_ADD},
                                         {"and", UCP_ATOMIC_OP_AND},
                                         {"or", UCP_ATOMIC_OP_OR},
                                         {"xor", UCP_ATOMIC_OP_XOR},
                                         {"fetch_add", UCP_ATOMIC_OP_ADD, true},
                                         {"fetch_and", UCP_ATOMIC_OP_AND, true},
                                         {"fetch_or", UCP_ATOMIC_OP_OR, true},
                                         {"fetch_xor", UCP_ATOMIC_OP_XOR, true},
                                         {"swap", UCP_ATOMIC_OP_SWAP, true},
                                         {"cswap", UCP_ATOMIC_OP_CSWAP, true}};

typedef struct step {
    const operation_t *operation;
    size_t width;
    uint64_t before;  /* At the target */
    uint64_t operand; /* For cswap, what is compared */
    uint64_t swapped; /* What cswap stores */
} step_t;

typedef union word {
    uint32_t narrow;
    uint64_t wide;
} word_t;

static word_t to_word(uint64_t value, size_t width)
{
    return (width == sizeof(uint32_t)) ? (word_t){.narrow = value} :
                                         (word_t){.wide = value};
}

static uint64_t from_word(word_t word, size_t width)
{
    return (width == sizeof(uint32_t)) ? word.narrow : word.wide;
}

static uint64_t result_of(const step_t *step)
{
    switch (step->operation->opcode) {
    case UCP_ATOMIC_OP_ADD:
        return step->before + step->operand;
    case UCP_ATOMIC_OP_AND:
        return step->before & step->operand;
    case UCP_ATOMIC_OP_OR:
        return step->before | step->operand;
    case UCP_ATOMIC_OP_XOR:
        return step->before ^ step->operand;
    case UCP_ATOMIC_OP_SWAP:
        return step->operand;
    default:
        return (step->before == step->operand) ? step->swapped : step->before;
    }
}

static bool differs(const step_t *step, word_t found, uint64_t expected)
{
    return from_word(found, step->width) !=
           from_word(to_word(expected, step->width), step->width);
}

static bool apply(const window_t *window, const step_t *step)
{
    word_t operand             = to_word(step->operand, step->width);
    word_t reply               = to_word(step->swapped, step->width);
    ucp_request_param_t params = {
            .op_attr_mask =
                    UCP_OP_ATTR_FIELD_DATATYPE |
                    (step->operation->fetches ? UCP_OP_ATTR_FIELD_REPLY_BUFFER :
                                                0),
            .datatype     = ucp_dt_make_contig(step->width),
            .reply_buffer = &reply};
    app_t *app = window->app;

    app_finish(ucp_atomic_op_nbx(app->ep, step->operation->opcode, &operand, 1,
                                 window->address + OFFSET, window->rkey,
                                 &params),
               "an atomic operation");
    app_finish(ucp_worker_flush_nbx(app->worker, APP_PLAIN), "a flush");
    return !step->operation->fetches ||
           cts_expect("UCP-07", "wrong-fetch",
                      !differs(step, reply, step->before),
                      "it fetched 0x%" PRIx64, from_word(reply, step->width));
}

static const char *describe_word(const step_t *step, word_t found)
{
    if (!differs(step, found, step->before)) {
        return "unchanged";
    }
    return differs(step, found, 0) ? "changed" : "cleared";
}

static bool check_target(const window_t *window, const step_t *step)
{
    word_t found;

    memcpy(&found, window_at(window, OFFSET), step->width);
    window_check_guard(window, 0, OFFSET);
    window_check_guard(window, OFFSET + step->width, OFFSET);
    window_clear(window, OFFSET, step->width);
    return cts_expect("UCP-07", "wrong-result",
                      !differs(step, found, result_of(step)),
                      "it left 0x%" PRIx64 ", so the word is %s",
                      from_word(found, step->width),
                      cts_fact("word", "%s", describe_word(step, found)));
}

/* Gives whether it was right, on both ranks. */
static bool run_step(const window_t *window, const step_t *step)
{
    cts_t *t      = window->app->t;
    word_t before = to_word(step->before, step->width);
    bool fetched = true, stored = true;

    cts_context("%s%zu of 0x%" PRIx64 " on 0x%" PRIx64, step->operation->name,
                8 * step->width,
                from_word(to_word(step->operand, step->width), step->width),
                from_word(before, step->width));
    cts_context_fact("op", "%s", step->operation->name);
    if (cts_is(t, CTS_TARGET)) {
        memcpy(window_at(window, OFFSET), &before, step->width);
    }
    cts_barrier(t);
    if (cts_is(t, CTS_INITIATOR)) {
        fetched = apply(window, step);
    }
    cts_bcast(t, CTS_INITIATOR, &fetched, sizeof(fetched));
    if (cts_is(t, CTS_TARGET)) {
        stored = check_target(window, step);
    }
    cts_bcast(t, CTS_TARGET, &stored, sizeof(stored));
    return fetched && stored;
}

static void run_operation(const window_t *window, const operation_t *operation,
                          uint64_t *dice)
{
    bool right = true;

    for (unsigned round = 0; right && (round < ROUNDS); ++round) {
        step_t step = {operation, (round % 2 == 0) ? 8 : 4, cts_random(dice)};

        /* In the first two rounds cswap finds what it compares with. */
        step.operand =
                ((operation->opcode == UCP_ATOMIC_OP_CSWAP) && (round < 2)) ?
                        step.before :
                        cts_random(dice);
        step.swapped = cts_random(dice);
        right        = run_step(window, &step);
    }
}

void window_sweep_atomics(app_t *app)
{
    uint64_t dice = cts_seed(app->t);
    window_t window;

    cts_set_rule("UCP-07");
    window = window_open(app, (2 * OFFSET) + sizeof(uint64_t));
    for (size_t i = 0; i < CTS_COUNT(operations); ++i) {
        run_operation(&window, &operations[i], &dice);
    }
    window_close(&window);
}

static void atomics(cts_t *t)
{
    app_t *app = app_connect(
            t, &(app_params_t){UCP_FEATURE_AMO32 | UCP_FEATURE_AMO64});

    window_sweep_atomics(app);
    app_close(app);
}

APP_CASE(atomics,
         .about = "Each atomic operation of 32 and 64 bits leaves the right "
                  "value, and fetches the one before.",
         .rules = "UCP-07", .params = WINDOW_PARAMS,
         .needs.also = "active-messages ucp-no-duplicates");
