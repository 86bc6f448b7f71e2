/*
 * Teams, and the buffers of their collectives.
 */
#include "workload/collective/team.h"

#include <stdlib.h>
#include <uct-cts/ranks.h>

#define SKEW_MAX 64

cts_op_type_t cts_protocol(const cts_instance_t *instance)
{
    return (strcmp(instance->param, "put") == 0) ? CTS_PUT :
           (strcmp(instance->param, "get") == 0) ? CTS_GET :
                                                   CTS_AM;
}

const char *cts_carrier_unmet(const cts_instance_t *instance)
{
    return cts_channel_unmet(instance, cts_protocol(instance));
}

const char *cts_devices_unmet(const cts_instance_t *instance)
{
    return (instance->devices < 2) ? "needs a second device" :
                                     cts_carrier_unmet(instance);
}

size_t cts_coll_room(const cts_coll_params_t *params, unsigned ranks)
{
    size_t count = params->count *
                   (cts_collective_has_blocks(params->collective) ? ranks : 1);
    bool has_scratch =
            params->in_place || cts_collective_reduces(params->collective);

    /* Slices are rounded up to whole elements. */
    return (has_scratch ? 2 : 1) *
           (((count + ranks) * cts_type_size(params->type)) + CTS_SPAN_SLACK);
}

cts_team_t *cts_team_open(cts_t *t, const cts_team_params_t *params)
{
    cts_channel_params_t channel = {.protocol = params->protocol,
                                    .slots    = CTS_MAX(params->colls, 1),
                                    .room     = params->room};
    cts_team_t *team             = cts_alloc(sizeof(*team));

    if (channel.protocol == CTS_OP_TYPE_NONE) {
        channel.protocol = cts_protocol(cts_instance(t));
    }
    team->t       = t;
    team->channel = cts_channel_open(t, &channel);
    team->colls   = cts_alloc(channel.slots * sizeof(*team->colls));
    team->empty   = cts_alloc(cts_local_ranks(t) * sizeof(*team->empty));
    for (unsigned i = 0; i < cts_local_ranks(t); ++i) {
        team->empty[i] = *team->channel->contexts[i].heap;
    }
    if (!params->nonblocking) {
        cts_channel_connect(team->channel);
    }
    return team;
}

bool cts_team_is_connected(cts_team_t *team)
{
    return cts_channel_test_connect(team->channel);
}

void cts_team_clear(cts_team_t *team)
{
    for (unsigned i = 0; i < cts_local_ranks(team->t); ++i) {
        for (unsigned c = 0; c < team->coll_count; ++c) {
            cts_part_t *part = cts_coll_enter(&team->colls[c], i, "free");

            free(part->sources);
            free(part->destinations);
            free(part->msgs);
        }
        cts_heap_rewind(team->channel->contexts[i].heap, &team->empty[i]);
        cts_context_clear();
    }
    while (team->coll_count > 0) {
        free(team->colls[--team->coll_count].parts);
    }
    cts_local_rank(team->t, 0);
}

void cts_team_close(cts_team_t *team)
{
    cts_team_clear(team);
    cts_channels_close(&team->channel, 1);
    free(team->empty);
    free(team->colls);
    free(team);
}

cts_part_t *cts_coll_enter(cts_coll_t *coll, unsigned local, const char *phase)
{
    cts_phase(cts_local_rank(coll->team->t, local), phase);
    cts_context("%s", coll->name);
    return &coll->parts[local];
}

static cts_span_t take(const cts_coll_t *coll, cts_part_t *part,
                       cts_side_t side, size_t count)
{
    const cts_coll_params_t *params = &coll->shape.params;
    size_t size                     = cts_type_size(params->type);
    uint64_t random =
            cts_mix(params->seed + part->ctx->rank, part->taken_count);
    size_t skew = (params->seed == 0) ? 0 : random % SKEW_MAX / size * size;

    return part->taken[part->taken_count++] =
                   cts_heap_take(part->ctx->heap, side, count * size, skew);
}

static void take_buffers(const cts_coll_t *coll, cts_part_t *part)
{
    const cts_shape_t *shape    = &coll->shape;
    cts_collective_t collective = shape->params.collective;
    unsigned rank               = part->ctx->rank;
    cts_side_t out = cts_channel_side(coll->team->channel, CTS_OUT);
    cts_side_t in  = cts_channel_side(coll->team->channel, CTS_IN);
    size_t size    = cts_type_size(shape->params.type);
    size_t inputs  = cts_shape_input_count(shape, rank);
    size_t outputs = cts_shape_output_count(shape, rank);

    if (shape->params.in_place) {
        cts_span_t both =
                take(coll, part, CTS_EXPOSED, CTS_MAX(inputs, outputs));
        size_t nesting = cts_shape_nesting(shape, rank) * size;

        part->input  = cts_span_part(both, (inputs < outputs) ? nesting : 0,
                                     inputs * size);
        part->output = cts_span_part(both, (outputs < inputs) ? nesting : 0,
                                     outputs * size);
    } else {
        part->input  = take(coll, part, out, inputs);
        part->output = take(coll, part, in, outputs);
    }

    if (cts_collective_reduces(collective)) {
        size_t slice = cts_shape_slice(shape, rank).count;

        part->rows    = take(coll, part, in, slice * shape->ranks);
        part->staging = take(coll, part, out, slice);
    } else if (shape->params.in_place && (collective >= CTS_ALL_TO_ALL)) {
        /* These would overwrite what they have yet to send. */
        part->staging = take(coll, part, out, inputs);
    }
}

static void create_part(cts_coll_t *coll, cts_part_t *part)
{
    unsigned ranks = coll->shape.ranks, rank = part->ctx->rank;

    take_buffers(coll, part);
    part->msgs         = cts_alloc(ranks * sizeof(cts_msg_t *) * 2);
    part->sources      = cts_alloc(ranks * sizeof(*part->sources));
    part->destinations = cts_alloc(ranks * sizeof(*part->destinations));
    for (unsigned peer = 0; peer < ranks; ++peer) {
        part->sources[peer] = cts_shape_source(&coll->shape, rank, peer);
        part->destinations[peer] =
                cts_shape_destination(&coll->shape, peer, rank);
    }
}

static void make_name(cts_coll_t *coll)
{
    const cts_coll_params_t *p = &coll->shape.params;
    bool reduces               = cts_collective_reduces(p->collective);
    char root[24]              = "";

    if (cts_collective_has_root(p->collective)) {
        snprintf(root, sizeof(root), ", root %u", p->root);
    }
    snprintf(coll->name, sizeof(coll->name), "%s%s%s of %zu %s on %u ranks%s%s",
             cts_collective_name(p->collective), reduces ? " " : "",
             reduces ? cts_reduction_name(p->reduction) : "", p->count,
             cts_type_name(p->type), coll->shape.ranks, root,
             p->in_place ? ", in place" : "");
}

cts_coll_t *cts_coll_create(cts_team_t *team, const cts_coll_params_t *params)
{
    const cts_instance_t *instance = cts_instance(team->t);
    cts_coll_t *coll               = &team->colls[team->coll_count];

    if ((team->coll_count == team->channel->params.slots) ||
        (params->root >= cts_ranks(team->t))) {
        cts_broken("the team has no room for one more collective, or no rank "
                   "%u",
                   params->root);
    }
    *coll = (cts_coll_t){team, {*params, cts_ranks(team->t)}, team->coll_count};
    ++team->coll_count;
    coll->shape.params.in_place &= instance->local == instance->remote;
    coll->parts = cts_alloc(cts_local_ranks(team->t) * sizeof(*coll->parts));
    make_name(coll);
    for (unsigned i = cts_local_ranks(team->t); i-- > 0;) {
        coll->parts[i].ctx = &team->channel->contexts[i];
        create_part(coll, cts_coll_enter(coll, i, "allocate"));
    }
    return coll;
}

void cts_coll_run(cts_team_t *team, const cts_coll_params_t *params)
{
    cts_coll_t *coll = cts_coll_create(team, params);

    cts_coll_prepare(coll, params->seed);
    cts_coll_start(coll);
    cts_coll_wait(coll);
    cts_coll_validate(coll);
    cts_team_clear(team);
}

cts_buffer_t cts_coll_input(const cts_coll_t *coll, unsigned local)
{
    return cts_span_buffer(coll->parts[local].input);
}

cts_buffer_t cts_coll_output(const cts_coll_t *coll, unsigned local)
{
    return cts_span_buffer(coll->parts[local].output);
}
