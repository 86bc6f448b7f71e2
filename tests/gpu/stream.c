/*
 * Transfers among a GPU's own work. UCT knows no GPU streams, so the rank does
 * what a proxy thread of RCCL does: it starts a transfer when the stream has
 * got there, and lets the stream go on when the transfer is done.
 */
#include "common.h"

#define GROUPS 3
#define ROUNDS 4

/* The GPU stream copies `input` from the host to the link's source before the
 * transfer, and its destination to `output` after it. */
typedef struct group {
    gpu_link_t link;
    cts_gpu_stream_t *stream;
    cts_buffer_t input;
    cts_buffer_t output;
    cts_gpu_event_t *produced;
} group_t;

static group_t group_open(cts_t *t)
{
    const cts_memory_t *pinned = cts_gpu_pinned_memory(cts_gpu(t));
    size_t length              = gpu_length(t, CTS_MIB + 1);
    group_t group              = {.link = gpu_link(t, length)};

    group.stream = cts_gpu_stream_create(cts_gpu(t));
    group.input  = gpu_allocate(pinned, length);
    group.output = gpu_allocate(pinned, length);
    return group;
}

static void group_close(group_t *group)
{
    cts_gpu_stream_destroy(group->stream);
    gpu_free(&group->input);
    gpu_free(&group->output);
}

static void add_producer(group_t *group)
{
    if (group->link.source != NULL) {
        cts_gpu_stream_copy(group->stream, group->link.source->data,
                            group->input.data, group->input.length);
    }
}

static void add_consumer(group_t *group)
{
    if (group->link.destination != NULL) {
        cts_gpu_stream_copy(group->stream, group->output.data,
                            group->link.destination->data,
                            group->output.length);
    }
}

static void transfer(cts_t *t, group_t *group, uint64_t seed)
{
    cts_barrier(t);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_call_post(&group->link.call);
        cts_transfer_flush(t);
    }
    cts_barrier(t);
    if ((group->link.destination != NULL) && !gpu_lands_at_once(t)) {
        gpu_await(NULL, group->link.destination, seed);
    }
}

static void check_output(group_t *group, uint64_t seed)
{
    cts_gpu_stream_wait(group->stream);
    if (group->link.destination != NULL) {
        gpu_check(NULL, &group->output, seed);
    }
}

static void run_round(cts_t *t, group_t *groups, uint64_t seed)
{
    for (size_t i = 0; i < GROUPS; ++i) {
        cts_pattern_fill(groups[i].input.data, groups[i].input.length, seed + i,
                         0);
        add_producer(&groups[i]);
        groups[i].produced = cts_gpu_event_record(groups[i].stream);
    }
    /* Not in the order of the streams, so that others still have work. */
    for (size_t turn = 0; turn < GROUPS; ++turn) {
        size_t i = ((seed % GROUPS) + GROUPS - turn) % GROUPS;

        cts_await(NULL, "await-gpu-stream", "the stream to write the source",
                  cts_gpu_event_is_reached(groups[i].produced));
        cts_gpu_event_destroy(groups[i].produced);
        transfer(t, &groups[i], seed + i);
        add_consumer(&groups[i]);
    }
    for (size_t i = 0; i < GROUPS; ++i) {
        check_output(&groups[i], seed + i);
    }
}

static void streams(cts_t *t)
{
    group_t groups[GROUPS];

    for (size_t i = 0; i < GROUPS; ++i) {
        groups[i] = group_open(t);
    }
    for (unsigned round = 0; round < ROUNDS; ++round) {
        cts_context("round %u", round);
        run_round(t, groups, cts_mix(cts_seed(t), round));
    }
    for (size_t i = 0; i < GROUPS; ++i) {
        group_close(&groups[i]);
    }
}

CTS_CASE(streams, .area = GPU_AREA,
         .about = "Transfers of several groups each fit between the work of "
                  "the group's stream.",
         .rules = "GPU-13", .each = EACH_RMA_ZCOPY, .flags = CTS_NEEDS_GPU);

static void graph(cts_t *t)
{
    gpu_bell_t bell = false;
    group_t group   = group_open(t);
    cts_gpu_graph_t *before, *after;

    gpu_require_graphs(t);

    cts_gpu_capture_begin(group.stream);
    add_producer(&group);
    gpu_bell_add(&bell, group.stream);
    before = cts_gpu_capture_end(group.stream);
    cts_gpu_capture_begin(group.stream);
    add_consumer(&group);
    after = cts_gpu_capture_end(group.stream);

    for (unsigned launch = 0; launch < ROUNDS; ++launch) {
        uint64_t seed = cts_mix(cts_seed(t), launch);

        cts_context("launch %u", launch);
        cts_pattern_fill(group.input.data, group.input.length, seed, 0);
        cts_gpu_graph_launch(before, group.stream);
        gpu_bell_await(&bell);
        transfer(t, &group, seed);
        cts_gpu_graph_launch(after, group.stream);
        check_output(&group, seed);
    }
    cts_gpu_graph_destroy(before);
    cts_gpu_graph_destroy(after);
    group_close(&group);
}

CTS_CASE(graph, .area = GPU_AREA,
         .about = "A transfer between two graphs carries new data at each "
                  "launch.",
         .rules = "GPU-14", .each = EACH_RMA_ZCOPY, .flags = CTS_NEEDS_GPU);
