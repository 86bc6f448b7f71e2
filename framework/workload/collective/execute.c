/*
 * The state machine of a collective: spread and reduce, if it is a reduction,
 * and deliver.
 */
#include "workload/collective/team.h"

#include <stdlib.h>
#include <uct-cts/ranks.h>

static cts_span_t elements(const cts_coll_t *coll, cts_span_t span,
                           cts_extent_t extent)
{
    size_t size = cts_type_size(coll->shape.params.type);

    return cts_span_part(span, extent.start * size, extent.count * size);
}

static void exchange(const cts_coll_t *coll, cts_part_t *part, unsigned peer,
                     cts_span_t out, cts_span_t in)
{
    if (peer == part->ctx->rank) {
        cts_span_copy(in, out);
        return;
    }
    if (in.length > 0) {
        part->msgs[part->msg_count++] =
                cts_msg_start(part->ctx, coll->slot, peer, CTS_IN, in);
    }
    if (out.length > 0) {
        part->msgs[part->msg_count++] =
                cts_msg_start(part->ctx, coll->slot, peer, CTS_OUT, out);
    }
}

static void spread(const cts_coll_t *coll, cts_part_t *part)
{
    size_t row = part->staging.length;

    part->step = CTS_STEP_SPREAD;
    for (unsigned n = 0; n < coll->shape.ranks; ++n) {
        unsigned peer = cts_nth_peer(part->ctx, n);

        exchange(coll, part, peer,
                 elements(coll, part->input,
                          cts_shape_slice(&coll->shape, peer)),
                 cts_span_part(part->rows, peer * row, row));
    }
}

static void reduce(const cts_coll_t *coll, const cts_part_t *part)
{
    const cts_coll_params_t *p = &coll->shape.params;
    cts_span_t rows = part->rows, result = part->staging;
    uint8_t *host_copy = NULL;

    if (!rows.memory->host_access || !result.memory->host_access) {
        host_copy = cts_alloc(rows.length + result.length);
        rows      = (cts_span_t){host_copy, rows.length, &cts_host_memory};
        result    = cts_span_part(rows, rows.length, result.length);
    }
    cts_span_copy(rows, part->rows);
    cts_reduce(p->type, p->reduction, result.data, rows.data, coll->shape.ranks,
               result.length / cts_type_size(p->type));
    cts_span_copy(part->staging, result);
    free(host_copy);
}

static void deliver(const cts_coll_t *coll, cts_part_t *part)
{
    cts_span_t source =
            (part->staging.data != NULL) ? part->staging : part->input;

    part->step = CTS_STEP_DELIVER;
    for (unsigned n = 0; n < coll->shape.ranks; ++n) {
        unsigned peer = cts_nth_peer(part->ctx, n);

        exchange(coll, part, peer, elements(coll, source, part->sources[peer]),
                 elements(coll, part->output, part->destinations[peer]));
    }
}

static bool step_part(cts_coll_t *coll, cts_part_t *part)
{
    size_t left = 0;
    bool moved  = false;

    for (size_t i = 0; i < part->msg_count; ++i) {
        moved |= cts_msg_step(part->msgs[i]);
        if (!cts_msg_is_over(part->msgs[i])) {
            part->msgs[left++] = part->msgs[i];
        }
    }
    part->msg_count = left;
    if (left > 0) {
        return moved;
    }
    if (part->step == CTS_STEP_SPREAD) {
        reduce(coll, part);
        deliver(coll, part);
    } else {
        part->step = CTS_STEP_OVER;
        --coll->running;
    }
    return true;
}

static bool step_team(cts_team_t *team)
{
    bool moved = false;

    cts_channel_test_connect(team->channel);
    for (unsigned i = cts_local_ranks(team->t); i-- > 0;) {
        cts_local_rank(team->t, i);
        for (unsigned c = 0; c < team->coll_count; ++c) {
            cts_coll_t *coll = &team->colls[c];

            if (coll->parts[i].step != CTS_STEP_OVER) {
                moved |= step_part(coll, &coll->parts[i]);
            }
        }
    }
    return moved;
}

void cts_coll_launch(cts_coll_t *coll)
{
    coll->running = cts_local_ranks(coll->team->t);
    for (unsigned i = 0; i < coll->running; ++i) {
        cts_part_t *part = &coll->parts[i];

        if (cts_collective_reduces(coll->shape.params.collective)) {
            spread(coll, part);
            continue;
        }
        if (part->staging.data != NULL) {
            cts_span_copy(part->staging, part->input);
        }
        deliver(coll, part);
    }
    step_team(coll->team);
}

void cts_coll_start(cts_coll_t *coll)
{
    for (unsigned i = cts_local_ranks(coll->team->t); i-- > 0;) {
        cts_coll_enter(coll, i, "execute");
    }
    cts_coll_launch(coll);
}

bool cts_coll_test(cts_coll_t *coll)
{
    cts_progress();
    step_team(coll->team);
    return coll->running == 0;
}

void cts_coll_wait(cts_coll_t *coll)
{
    cts_wait_t wait = cts_channel_wait(coll->team->channel);

    for (unsigned i = 0; i < cts_local_ranks(coll->team->t); ++i) {
        cts_phase(coll->parts[i].ctx->t, "execute");
    }
    while (coll->running > 0) {
        if (cts_channel_wait_continue(&wait, step_team(coll->team))) {
            continue;
        }
        for (unsigned i = 0; i < cts_local_ranks(coll->team->t); ++i) {
            if (coll->parts[i].msg_count > 0) {
                cts_msg_give_up(cts_coll_enter(coll, i, "execute")->msgs[0]);
            }
        }
    }
}
