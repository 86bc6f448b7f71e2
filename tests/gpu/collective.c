/* Collectives among a GPU's own work, as stream.c has single transfers. */
#include "common.h"

#include <uct-cts/collective.h>
#include <uct-cts/ranks.h>
#include <uct-cts/region.h>

#define RANKS  3
#define GROUPS 3
#define ROUNDS 3

/* A collective whose GPU stream copies each local rank's input from the host,
 * and its output to the host. */
typedef struct group {
    cts_coll_t *coll;
    unsigned locals;
    cts_gpu_stream_t *stream;
    cts_buffer_t inputs[RANKS];
    cts_buffer_t outputs[RANKS];
} group_t;

static const cts_coll_params_t calls[GROUPS] = {
        {CTS_ALL_REDUCE, CTS_FLOAT, CTS_SUM, 20001},
        {CTS_ALL_GATHER, CTS_INT8, CTS_SUM, 30001},
        {CTS_ALL_TO_ALL, CTS_INT32, CTS_SUM, 5001}};

static cts_team_t *groups_open(cts_t *t, group_t *groups, unsigned count)
{
    const cts_memory_t *pinned = cts_gpu_pinned_memory(cts_gpu(t));
    cts_team_params_t params   = {.colls = count};
    cts_team_t *team;

    for (unsigned i = 0; i < count; ++i) {
        params.room += cts_coll_room(&calls[i], RANKS);
    }
    team = cts_team_open(t, &params);
    for (unsigned i = 0; i < count; ++i) {
        group_t *group = &groups[i];

        group->coll   = cts_coll_create(team, &calls[i]);
        group->locals = cts_local_ranks(t);
        group->stream = cts_gpu_stream_create(cts_gpu(t));
        for (unsigned l = 0; l < group->locals; ++l) {
            group->inputs[l] =
                    gpu_allocate(pinned, cts_coll_input(group->coll, l).length);
            group->outputs[l] = gpu_allocate(
                    pinned, cts_coll_output(group->coll, l).length);
        }
    }
    return team;
}

static void groups_close(cts_team_t *team, group_t *groups, unsigned count)
{
    for (unsigned i = 0; i < count; ++i) {
        cts_gpu_stream_destroy(groups[i].stream);
        for (unsigned l = 0; l < groups[i].locals; ++l) {
            gpu_free(&groups[i].inputs[l]);
            gpu_free(&groups[i].outputs[l]);
        }
    }
    cts_team_close(team);
}

/* Moves the new input to the host and erases it from the GPU, so that the
 * result is right only if the GPU stream copies it back in time. */
static void prepare(group_t *group, uint64_t seed)
{
    cts_coll_prepare(group->coll, seed);
    for (unsigned l = 0; l < group->locals; ++l) {
        cts_buffer_t input = cts_coll_input(group->coll, l);

        input.memory->copy(group->inputs[l].data, input.data, input.length);
        cts_memory_set(input.memory, input.data, input.length,
                       cts_local_guard());
    }
}

static void add_producers(group_t *group)
{
    for (unsigned l = 0; l < group->locals; ++l) {
        cts_gpu_stream_copy(group->stream, cts_coll_input(group->coll, l).data,
                            group->inputs[l].data, group->inputs[l].length);
    }
}

static void add_consumers(group_t *group)
{
    for (unsigned l = 0; l < group->locals; ++l) {
        cts_gpu_stream_copy(group->stream, group->outputs[l].data,
                            cts_coll_output(group->coll, l).data,
                            group->outputs[l].length);
    }
}

/* Validates the copy of the output that the GPU stream made. */
static void validate(group_t *group)
{
    cts_gpu_stream_wait(group->stream);
    for (unsigned l = 0; l < group->locals; ++l) {
        cts_buffer_t output = cts_coll_output(group->coll, l);

        output.memory->copy(output.data, group->outputs[l].data, output.length);
    }
    cts_coll_validate(group->coll);
}

static void run_round(group_t *groups, uint64_t seed)
{
    cts_gpu_event_t *produced[GROUPS];

    for (unsigned i = 0; i < GROUPS; ++i) {
        prepare(&groups[i], cts_mix(seed, i));
        add_producers(&groups[i]);
        produced[i] = cts_gpu_event_record(groups[i].stream);
    }
    for (unsigned i = 0; i < GROUPS; ++i) {
        cts_await(NULL, "await-gpu-stream", "the stream to write the input",
                  cts_gpu_event_is_reached(produced[i]));
        cts_gpu_event_destroy(produced[i]);
        cts_coll_start(groups[i].coll);
    }
    for (unsigned i = GROUPS; i-- > 0;) {
        cts_coll_wait(groups[i].coll);
        add_consumers(&groups[i]);
    }
    for (unsigned i = 0; i < GROUPS; ++i) {
        validate(&groups[i]);
    }
}

static cts_layout_t layout(const cts_instance_t *instance)
{
    return (cts_layout_t){RANKS, 1};
}

static void collective_streams(cts_t *t)
{
    group_t groups[GROUPS];
    cts_team_t *team = groups_open(t, groups, GROUPS);

    for (unsigned round = 0; round < ROUNDS; ++round) {
        run_round(groups, cts_mix(cts_seed(t), round));
    }
    groups_close(team, groups, GROUPS);
}

CTS_CASE(collective_streams, .area = GPU_AREA,
         .about = "Collectives that are in flight together each fit between "
                  "the work of their own stream.",
         .rules = "GPU-13 COLL-02", .params = CTS_PROTOCOLS,
         .setup = CTS_SETUP_NOTHING, .flags = CTS_NEEDS_GPU, .layout = layout,
         .needs.also = "protocol");

static void collective_graph(cts_t *t)
{
    gpu_bell_t bell = false;
    group_t group;
    cts_team_t *team = groups_open(t, &group, 1);
    cts_gpu_graph_t *before, *after;

    gpu_require_graphs(t);

    cts_gpu_capture_begin(group.stream);
    add_producers(&group);
    gpu_bell_add(&bell, group.stream);
    before = cts_gpu_capture_end(group.stream);
    cts_gpu_capture_begin(group.stream);
    add_consumers(&group);
    after = cts_gpu_capture_end(group.stream);

    for (unsigned launch = 0; launch < ROUNDS; ++launch) {
        prepare(&group, cts_mix(cts_seed(t), launch));
        cts_gpu_graph_launch(before, group.stream);
        gpu_bell_await(&bell);
        cts_coll_start(group.coll);
        cts_coll_wait(group.coll);
        cts_gpu_graph_launch(after, group.stream);
        validate(&group);
    }
    cts_gpu_graph_destroy(before);
    cts_gpu_graph_destroy(after);
    groups_close(team, &group, 1);
}

CTS_CASE(collective_graph, .area = GPU_AREA,
         .about = "An all-reduce between two graphs reduces new data at each "
                  "launch.",
         .rules = "GPU-14 COLL-01", .params = CTS_PROTOCOLS,
         .setup = CTS_SETUP_NOTHING, .flags = CTS_NEEDS_GPU, .layout = layout,
         .needs.also = "protocol");
