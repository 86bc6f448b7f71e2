/*
 * The target's side of transfers.
 */
#include "traffic/transfer.h"

static uint64_t final_word(const cts_transfer_params_t *p)
{
    return cts_atomic_apply(p->op, p->initial, p->value, p->compare);
}

static void place(const cts_transfer_params_t *p)
{
    void *data = cts_region_at(p->region, p->offset);

    cts_memory_fill(p->region->buffer->memory, data, p->length, p->seed, 0);
}

void cts_target_prepare(cts_t *t, const cts_transfer_params_t *params)
{
    cts_transfer_params_t p = cts_params_complete(t, params);
    cts_op_type_t op_type   = cts_op_info(p.op)->op_type;

    if (op_type == CTS_GET) {
        place(&p);
    } else if (op_type == CTS_ATOMIC) {
        cts_region_store(p.region, p.offset, p.length, p.initial);
    }
}

/* `good` counts the bytes already seen in place, which are not read again. */
static bool is_in_place(const cts_transfer_params_t *p, size_t *good)
{
    void *rest = cts_region_at(p->region, p->offset + *good);

    if (cts_op_info(p->op)->op_type == CTS_ATOMIC) {
        return cts_region_load(p->region, p->offset, p->length) ==
               final_word(p);
    }
    *good += cts_memory_scan(p->region->buffer->memory, rest, p->length - *good,
                             p->seed, *good);
    return *good == p->length;
}

bool cts_target_has(cts_t *t, const cts_transfer_params_t *params)
{
    cts_transfer_params_t p = cts_params_complete(t, params);
    size_t good             = 0;

    return is_in_place(&p, &good);
}

/* A byte that is neither the old nor the new one will not get better. A word is
 * read twice, in case the first read was torn. */
static bool is_wrong(const cts_transfer_params_t *p, size_t good)
{
    const cts_buffer_t *buffer = p->region->buffer;
    uint8_t found, expected;
    uint64_t word;

    if (cts_op_info(p->op)->op_type == CTS_ATOMIC) {
        word = cts_region_load(p->region, p->offset, p->length);
        return (word != final_word(p)) &&
               (word !=
                ((p->length == 4) ? (uint32_t)p->initial : p->initial)) &&
               (word == cts_region_load(p->region, p->offset, p->length));
    }
    buffer->memory->copy(&found, cts_region_at(p->region, p->offset + good), 1);
    cts_pattern_fill(&expected, 1, p->seed, good);
    return (found != buffer->guard) && (found != expected);
}

static void report_wrong(const cts_transfer_params_t *p, const char *rule)
{
    const char *wrong;

    cts_params_describe(p);
    if (cts_op_info(p->op)->op_type == CTS_ATOMIC) {
        cts_fail(rule, "wrong-word",
                 "the word went from 0x%jx to 0x%jx, expected 0x%jx",
                 (uintmax_t)p->initial,
                 (uintmax_t)cts_region_load(p->region, p->offset, p->length),
                 (uintmax_t)final_word(p));
    }
    wrong = cts_memory_diagnose(p->region->buffer->memory,
                                cts_region_at(p->region, p->offset), p->length,
                                p->seed, 0);
    cts_fail(rule, "wrong-data", "at the target, %s",
             (wrong != NULL) ? wrong :
                               "wrong bytes showed before the right ones");
}

static void await_memory(const cts_transfer_params_t *p, const char *rule)
{
    bool is_atomic  = cts_op_info(p->op)->op_type == CTS_ATOMIC;
    cts_wait_t wait = {.what     = "the bytes to show at the target",
                       .progress = true,
                       .brief    = true};
    size_t good = 0, seen = 0;

    while (!is_in_place(p, &good)) {
        /* A huge transfer has its time for as long as bytes keep coming. */
        if (good > seen) {
            seen = good;
            cts_wait_restart(&wait);
        }
        if (is_wrong(p, good) || !cts_wait_continue(&wait)) {
            report_wrong(p, rule);
        }
    }
    if (!cts_range_is_intact(p->region->buffer, p->offset, p->length)) {
        cts_params_describe(p);
        cts_range_check(p->region->buffer, p->offset, p->length,
                        is_atomic ? "AMO-05" : "RMA-07");
    }
    cts_pattern_remember(p->seed);
    cts_memory_set(p->region->buffer->memory,
                   cts_region_at(p->region, p->offset), p->length,
                   p->region->buffer->guard);
}

void cts_target_await(cts_t *t, const cts_transfer_params_t *params)
{
    cts_transfer_params_t p = cts_params_complete(t, params);
    cts_op_type_t op_type   = cts_op_info(p.op)->op_type;

    if (op_type == CTS_AM) {
        cts_inbox_await_as(cts_inbox(t), p.length, p.seed,
                           cts_params_rule(t, &p));
    } else {
        await_memory(&p,
                     (op_type == CTS_GET) ? "RMA-07" : cts_params_rule(t, &p));
    }
}
