/*
 * A benchmark as its ranks see it. measure.c takes it through the sizes, and a
 * driver for each kind of test does what is timed.
 */
#ifndef CTS_BENCH_H
#define CTS_BENCH_H

#include "workload/channel/channel.h"
#include "workload/perf/catalog.h"
#include "workload/perf/meter.h"

#include <uct-cts/rail.h>
#include <uct-cts/region.h>

/* The last slots of a channel are for barriers. */
#define CTS_BARRIER_SLOTS 2

typedef struct cts_bench {
    cts_t *t;
    cts_bench_plan_t plan;
    cts_perf_test_t test;
    size_t room;
    cts_channel_t *channels[CTS_RAILS_MAX];
    unsigned channel_count;
    cts_forms_t forms;
    void *state; /* The driver's */

    /* Of the present size. The driver fills in `op`, `bytes` and `messages`. */
    cts_perf_record_t *row;
    uint64_t seed;
    size_t done;    /* Loops since the reset */
    unsigned trips; /* One-way trips in a loop */
    uct_completion_t completion;

    unsigned barriers;
    bool endless_barrier; /* Barriers have no wait timeout */
    uct_worker_h worker;
    unsigned polls; /* Bare calls of uct_worker_progress() that begin each wait
                     */
    cts_wait_t wait;
    cts_meter_t meter;
} cts_bench_t;

/* All ranks call each function. */
typedef struct cts_driver {
    void (*open)(cts_bench_t *bench);
    void (*reset)(cts_bench_t *bench);

    /* Runs the meter, at least on rank 0. Nothing is in flight afterwards. */
    void (*run)(cts_bench_t *bench, size_t loops);

    /* Ends the case if data is wrong, or counts that in the row. */
    void (*verify)(cts_bench_t *bench);
    void (*close)(cts_bench_t *bench);
} cts_driver_t;

extern const cts_driver_t cts_pair_driver;
extern const cts_driver_t cts_striped_driver;
extern const cts_driver_t cts_alltoall_driver;
extern const cts_driver_t cts_collective_driver;

/* For a driver with one channel; closing also frees its state. */
void cts_bench_open(cts_bench_t *bench);
void cts_bench_close(cts_bench_t *bench);

/* Replaces the one span on each side of the rank's heap with a new one that
 * starts on a page. Gives the exposed one's offset. */
uint64_t cts_bench_reallocate(const cts_rank_ctx_t *ctx, size_t length,
                              cts_span_t spans[CTS_SIDE_LAST]);

/* An operation for the whole of a span, which counts on the bench's completion.
 */
cts_channel_op_t cts_bench_op(cts_bench_t *bench, const cts_rank_ctx_t *ctx,
                              unsigned peer, cts_span_t span,
                              uint64_t peer_offset);

/* A barrier on the transport itself. Each rank's earlier operations are
 * complete and, if they are puts, have landed at the ranks that leave it. */
void cts_bench_barrier(cts_bench_t *bench);

/* Ends a bandwidth test between two ranks, and stops the meter once the
 * initiator knows that all of it has arrived. */
void cts_bench_conclude(cts_bench_t *bench);

/* Each of two ranks learns the other's number. */
uint64_t cts_bench_swap(const cts_bench_t *bench, uint64_t number);

/* Ends the case unless the span holds the pattern. */
void cts_bench_expect(cts_span_t span, uint64_t seed, size_t position,
                      unsigned from);

/* Even a call of cts_wait_step() between two polls would show in a latency, so
 * a wait turns to it only after `polls` of them. */
#define CTS_BENCH_AWAIT(_bench, _what, _condition) \
    for (size_t round_ = 0; !(_condition); ++round_) { \
        if (round_ < (_bench)->polls) { \
            uct_worker_progress((_bench)->worker); \
        } else { \
            cts_bench_wait_step(_bench, round_ == (_bench)->polls, _what); \
        } \
    }

void cts_bench_wait_step(cts_bench_t *bench, bool restart, const char *what);

static inline void cts_bench_check_posted(const cts_channel_op_t *op,
                                          ucs_status_t status)
{
    if (status != UCS_OK) {
        cts_fail(NULL, "wrong-status", "%s failed with %s",
                 cts_op_info(op->call.op)->name, cts_status_fact(status));
    }
}

static inline void cts_bench_post(cts_bench_t *bench, cts_channel_op_t *op)
{
    ucs_status_t status;

    CTS_BENCH_AWAIT(bench, "room to send",
                    (status = cts_channel_op_post(op)) != UCS_ERR_NO_RESOURCE);
    cts_bench_check_posted(op, status);
}

/* Waits until fewer than this many operations are in flight. */
static inline void cts_bench_drain(cts_bench_t *bench, size_t below)
{
    CTS_BENCH_AWAIT(bench, "completions",
                    (size_t)bench->completion.count <= below);
}

#endif
