/* Flushes together with other traffic, endpoints and flushes. */
#include "../flow_helpers.h"

#define ENDPOINTS 100

static void lengths(cts_t *t)
{
    static const size_t sizes[] = {1, 4096, 65537, CTS_MIB + 4099};

    for (size_t i = 0; i < CTS_COUNT(sizes); ++i) {
        cts_stream_t *stream = cts_stream_open(
                t, &(cts_stream_params_t){
                           .id = i, .length = sizes[i], .depth = 1});

        for (unsigned way = 0; way < 2; ++way) {
            cts_context("length %zu", sizes[i]);
            if (cts_is(t, CTS_INITIATOR)) {
                cts_stream_send(stream, 1);
                if (way == 0) {
                    cts_stream_flush(stream, 0);
                } else {
                    cts_iface_flush(cts_entity(t));
                    check_all_complete("FLUSH-04", "uct_iface_flush", stream);
                }
            }
            cts_stream_finish_idle(stream);
        }
    }
}

CTS_CASE(lengths,
         .about = "A flush covers a zero-copy operation from a byte to a "
                  "megabyte.",
         .rules = "FLUSH-03 FLUSH-04 FLUSH-07", .each = CTS_EACH_ZCOPY,
         .flags = CTS_ANY_MODE);

static void many_endpoints(cts_t *t)
{
    uint64_t lasting     = cts_usable_ops(t, CTS_BIT(CTS_PUT_ZCOPY));
    cts_stream_t *stream = cts_stream_open(
            t, &(cts_stream_params_t){.ops = lasting, .length = 100});
    size_t count = CTS_MIN(ENDPOINTS, cts_entity(t)->attr.max_num_eps - 1);
    uct_ep_h eps[ENDPOINTS];

    for (size_t i = 0; i < count; ++i) {
        eps[i] = cts_connect(t, cts_entity(t), cts_peer(t));
    }
    for (size_t i = 0; i < count; ++i) {
        cts_context("endpoint %zu", i);
        if (cts_is(t, CTS_INITIATOR)) {
            stream->ep = eps[i];
            cts_stream_send(stream, 1);
            cts_iface_flush(cts_entity(t));
            check_all_complete(NULL, "uct_iface_flush", stream);
        }
        cts_stream_finish_idle(stream);
    }
}

CTS_CASE(many_endpoints,
         .about = "An iface flush waits for the one busy endpoint among a "
                  "hundred.",
         .rules = "FLUSH-04 FLUSH-07", .flags = CTS_ANY_MODE);

static void flush_and_go_on(cts_stream_t *stream)
{
    size_t *left = stream->arg;

    cts_stream_start_flush(stream, 0);
    if ((*left > 0) && cts_stream_try_send(stream)) {
        --*left;
    }
}

static void from_completion(cts_t *t)
{
    cts_stream_t *stream =
            cts_stream_open(t, &(cts_stream_params_t){.length = 3000});
    size_t left = 8;

    if (cts_is(t, CTS_INITIATOR)) {
        stream->arg         = &left;
        stream->on_complete = flush_and_go_on;
        cts_stream_send(stream, 4);
        cts_await(NULL, "await-completion",
                  "each operation and flush to complete",
                  cts_stream_in_flight(stream) + stream->flushing == 0);
    }
    cts_stream_finish(stream);
}

CTS_CASE(from_completion,
         .about = "A flush that is started from an operation's completion "
                  "covers the operations that are still in flight.",
         .rules = "FLUSH-03",
         .each  = CTS_BIT(CTS_PUT_ZCOPY) | CTS_BIT(CTS_GET_ZCOPY),
         .flags = CTS_ANY_MODE);

/* The ranks take turns to progress and poll, as they would on one core. Gives
 * whether both have had OK. */
static bool poll_in_turns(cts_t *t, bool *flushed)
{
    bool peer_flushed = false;

    if (cts_is(t, CTS_TARGET)) {
        cts_oob_recv_idle(t, cts_peer(t), &peer_flushed, sizeof(peer_flushed));
    }
    progress_until_idle();
    *flushed = *flushed || (uct_ep_flush(cts_ep(t), 0, NULL) == UCS_OK);
    cts_oob_send(t, cts_peer(t), flushed, sizeof(*flushed));
    if (cts_is(t, CTS_INITIATOR)) {
        cts_oob_recv_idle(t, cts_peer(t), &peer_flushed, sizeof(peer_flushed));
    }
    return *flushed && peer_flushed;
}

static void both_sides(cts_t *t)
{
    cts_stream_t *streams[2];
    bool flushed = false;

    for (size_t i = 0; i < CTS_COUNT(streams); ++i) {
        streams[i] = cts_stream_open(
                t, &(cts_stream_params_t){
                           .from = CTS_RANK(i), .id = i, .length = 100});
    }
    cts_stream_send(streams[cts_rank(t)], 1);
    cts_barrier(t);
    cts_barrier_idle(t);
    cts_await_idle(NULL, "await-both-flushes",
                   "the flushes of both sides to give OK",
                   poll_in_turns(t, &flushed));
    cts_stream_finish(streams[0]);
    cts_stream_finish(streams[1]);
}

CTS_CASE(both_sides,
         .about = "Two peers that poll their flushes at the same time both get "
                  "OK.",
         .rules = "FLUSH-02", .flags = CTS_NEEDS_PEER | CTS_ANY_MODE);

#define COMPLETING \
    (CTS_BIT(CTS_PUT_ZCOPY) | CTS_BIT(CTS_GET_BCOPY) | CTS_BIT(CTS_GET_ZCOPY))

/* Way 0 polls uct_iface_flush(), way 1 polls uct_ep_flush(), and way 2 gives
 * that a completion. */
static bool is_flushed(cts_t *t, unsigned way, uct_completion_t *flush)
{
    ucs_status_t status =
            (way == 0) ? uct_iface_flush(cts_entity(t)->iface, 0, NULL) :
                         uct_ep_flush(cts_ep(t), 0, (way == 1) ? NULL : flush);

    cts_check(NULL, "wrong-status",
              !UCS_STATUS_IS_ERR(status) || (status == UCS_ERR_NO_RESOURCE),
              "a flush gave %s", cts_status_fact(status));
    if ((way == 2) && (status == UCS_INPROGRESS)) {
        cts_await("FLUSH-03", "await-flush-completion", "a flush to complete",
                  flush->count == 0);
        return true;
    }
    return status == UCS_OK;
}

static void long_run(cts_t *t)
{
    static const char *const rules[] = {"FLUSH-04", "FLUSH-02", "FLUSH-03"};
    cts_op_t op           = cts_op_first(&cts_entity(t)->attr, COMPLETING);
    cts_region_t *region  = cts_region_sized(t, CTS_TARGET, cts_fit(t, op, 8));
    cts_buffer_t *local   = cts_local_buffer(t, op, region->length);
    uct_completion_t done = cts_counter(1);
    cts_call_t call       = {.op     = op,
                             .ep     = cts_ep(t),
                             .local  = cts_iov(local, 0, local->length),
                             .region = region,
                             .comp   = &done};
    /* Over a network each flush costs a round trip. */
    size_t longest =
            (cts_resource(t)->device_type == UCT_DEVICE_TYPE_NET) ? 256 : 2;
    uint64_t random = cts_seed(t);
    size_t sent     = 0;

    for (unsigned round = 0;
         cts_is(t, CTS_INITIATOR) && (sent < (1 << 16) + 2048); ++round) {
        uct_completion_t flush = cts_counter(1);

        for (size_t n = cts_random_in(&random, 1, longest); n > 0;
             --n, ++sent) {
            ucs_status_t status = cts_call_post(&call);

            done.count += status == UCS_INPROGRESS;
        }
        cts_await(rules[round % 3], "await-ep-flush", "a flush to finish",
                  is_flushed(t, round % 3, &flush));
        cts_check(rules[round % 3], "flush-early", done.count == 1,
                  "flush %u finished with %d of %zu operations in flight",
                  round, done.count - 1, sent);
    }
    cts_barrier(t);
}

CTS_CASE(long_run,
         .about = "Each way to flush waits for the earlier operations, each "
                  "time and also after 2^16 of them.",
         .rules = "FLUSH-03 FLUSH-02 FLUSH-04", .needs.any_op = COMPLETING,
         .flags = CTS_ANY_MODE);
