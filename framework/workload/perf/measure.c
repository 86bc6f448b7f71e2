/*
 * The internal case that takes a benchmark through its sizes: reset, warm up,
 * reset again, time, and verify.
 */
#include "testbed/process.h"
#include "workload/perf/bench.h"

#include <sched.h>
#include <stdlib.h>
#include <uct-cts/internal.h>
#include <uct-cts/ranks.h>

/* Unless the user fixes the loops, there are as many as fit these times. */
#define WARMUP_SECONDS  10e-3
#define MEASURE_SECONDS 50e-3
#define MIN_LOOPS       10
#define MAX_LOOPS       2000000
#define MAX_LARGE_LOOPS 2000

/* A sample spans at least this, so that the clock costs next to nothing. */
#define SAMPLE_SECONDS 1e-6

#define POLLS 4096

typedef struct outcome {
    double seconds;
    uint64_t wrong;
} outcome_t;

static unsigned body_stride(const cts_t *t)
{
    const cts_layout_t *layout = &cts_instance(t)->layout;

    return layout->threads ? 1 : layout->per_process;
}

/* Gives every rank the longest time, and the sum of what was wrong. */
static outcome_t agree(cts_t *t, outcome_t all)
{
    unsigned stride = body_stride(t);
    outcome_t other;

    if (cts_rank(t) != 0) {
        cts_oob_send(t, 0, &all, sizeof(all));
        cts_oob_recv(t, 0, &all, sizeof(all));
        return all;
    }
    for (unsigned rank = stride; rank < cts_ranks(t); rank += stride) {
        cts_oob_recv(t, rank, &other, sizeof(other));
        all.seconds = CTS_MAX(all.seconds, other.seconds);
        all.wrong += other.wrong;
    }
    for (unsigned rank = stride; rank < cts_ranks(t); rank += stride) {
        cts_oob_send(t, rank, &all, sizeof(all));
    }
    return all;
}

static void enter(const cts_bench_t *bench, const char *phase)
{
    for (unsigned i = cts_local_ranks(bench->t); i-- > 0;) {
        cts_phase(cts_local_rank(bench->t, i), phase);
        cts_context("size %ju", (uintmax_t)bench->row->size);
    }
}

static void reset(cts_bench_t *bench, const cts_driver_t *driver)
{
    enter(bench, "prepare");
    bench->seed = cts_mix(bench->seed, bench->row->size);
    bench->done = 0;
    driver->reset(bench);
    cts_barrier(bench->t);
}

/* Gives the seconds of one loop. */
static double run(cts_bench_t *bench, const cts_driver_t *driver, size_t loops)
{
    enter(bench, "execute");
    bench->meter.seconds = 0;
    /* The ranks leave a wait on the OOB channel at different times. */
    cts_bench_barrier(bench);
    cts_bench_barrier(bench);
    driver->run(bench, loops);
    bench->done += loops;
    return agree(bench->t, (outcome_t){bench->meter.seconds}).seconds /
           (double)loops;
}

/* Gives the seconds of one loop, or 0 if there was none. */
static double warm_up(cts_bench_t *bench, const cts_driver_t *driver,
                      size_t most)
{
    size_t loops = bench->plan.warmup - 1;
    double pace  = 0;

    bench->meter.group = 1;
    if (bench->plan.warmup != 0) {
        return (loops > 0) ? run(bench, driver, loops) : 0;
    }
    /* The first loops pay for page faults and for connections made late. */
    for (loops = 1; loops <= CTS_MAX(most, 4); loops *= 4) {
        bench->meter.group = (loops / 256) + 1;
        pace               = run(bench, driver, loops);
        if ((loops > 1) && (pace * (double)loops > WARMUP_SECONDS / 2)) {
            break;
        }
    }
    return pace;
}

static size_t fitting(double seconds, double pace, size_t least, size_t most)
{
    double count = (pace > 0) ? seconds / pace : 0;

    return CTS_MAX((size_t)CTS_MIN(count, (double)most), CTS_MIN(least, most));
}

static void measure_size(cts_bench_t *bench, const cts_driver_t *driver)
{
    const cts_bench_plan_t *plan = &bench->plan;
    cts_perf_record_t *row       = bench->row;
    bool large                   = row->size > plan->large_size;
    size_t fixed                 = large ? plan->large_loops : plan->loops;
    size_t most                  = (plan->loops != 0) ? plan->loops : MAX_LOOPS;
    double pace;

    if (large) {
        most = (fixed != 0) ? fixed : CTS_MIN(most, MAX_LARGE_LOOPS);
    }
    reset(bench, driver);
    pace       = warm_up(bench, driver, most);
    row->loops = (fixed != 0) ? fixed :
                                fitting(MEASURE_SECONDS, pace, MIN_LOOPS, most);
    /* A ping-pong reads the clock while its message is on the way. */
    bench->meter.group = (bench->trips > 1) ? 1 :
                                              fitting(SAMPLE_SECONDS, pace, 1,
                                                      (row->loops / 100) + 1);

    reset(bench, driver);
    row->average = run(bench, driver, row->loops) / bench->trips;
    row->median  = cts_meter_percentile(&bench->meter, 50) / bench->trips;
    row->p99     = cts_meter_percentile(&bench->meter, 99) / bench->trips;

    enter(bench, "validate");
    driver->verify(bench);
    row->wrong = agree(bench->t, (outcome_t){0, row->wrong}).wrong;
    if (cts_rank(bench->t) == 0) {
        cts_emit(bench->t, row, sizeof(*row));
        cts_expect(NULL, "wrong-elements", row->wrong == 0,
                   "%ju elements are wrong", (uintmax_t)row->wrong);
    }
}

/* Where this host has a CPU for each thread, they take one each and spin. */
static void claim_cpu(cts_bench_t *bench)
{
    const cts_job_shm_t *shm = cts_process_shm();
    unsigned threads = 0, index = 0;
    cpu_set_t cpus;

    for (unsigned rank = 0; rank < shm->ranks; rank += body_stride(bench->t)) {
        index = (rank == cts_rank(bench->t)) ? threads : index;
        threads += shm->sender[rank / shm->per_process] != shm->uplink;
    }
    if ((sched_getaffinity(0, sizeof(cpus), &cpus) != 0) ||
        ((unsigned)CPU_COUNT(&cpus) < threads)) {
        return;
    }
    for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
        if (CPU_ISSET(cpu, &cpus) && (index-- != 0)) {
            CPU_CLR(cpu, &cpus);
        }
    }
    sched_setaffinity(0, sizeof(cpus), &cpus);
    bench->channels[0]->spin = true;
    bench->polls             = (cts_local_ranks(bench->t) == 1) ? POLLS : 0;
}

static cts_bench_plan_t read_plan(const char *text)
{
    uint64_t numbers[sizeof(cts_bench_plan_t) / sizeof(uint64_t)];
    cts_bench_plan_t plan;

    for (size_t i = 0; i < CTS_COUNT(numbers); ++i) {
        numbers[i] = strtoull(text, (char **)&text, 10);
    }
    memcpy(&plan, numbers, sizeof(plan));
    return plan;
}

static void one_device(cts_t *t)
{
    static const cts_driver_t *const drivers[] = {
            [CTS_PERF_PING_PONG]  = &cts_pair_driver,
            [CTS_PERF_BANDWIDTH]  = &cts_pair_driver,
            [CTS_PERF_STRIPED]    = &cts_striped_driver,
            [CTS_PERF_ALL_TO_ALL] = &cts_alltoall_driver,
            [CTS_PERF_COLLECTIVE] = &cts_collective_driver};
    cts_bench_t *bench    = cts_alloc(sizeof(*bench));
    cts_bench_plan_t plan = read_plan(cts_arguments(t));
    size_t largest        = plan.min_size << (63 - __builtin_clzll(plan.steps));
    cts_perf_record_t row;

    *bench = (cts_bench_t){.t          = t,
                           .plan       = plan,
                           .row        = &row,
                           .seed       = cts_seed(t),
                           .trips      = 1,
                           .completion = cts_inflight_counter()};
    cts_perf_test_at(plan.test, &bench->test);
    bench->room  = cts_perf_room(&bench->test, largest, cts_ranks(t));
    bench->forms = cts_forms(&cts_resource(t)->attr, plan.ops,
                             cts_instance(t)->local, 0);
    drivers[bench->test.kind]->open(bench);
    bench->worker = bench->channels[0]->contexts->entity->worker;
    if (!cts_instance(t)->local->host_access ||
        !cts_instance(t)->remote->host_access) {
        bench->meter.stream = cts_gpu_stream_create(cts_gpu(t));
    }
    claim_cpu(bench);

    for (size_t size = plan.min_size; size <= largest; size *= 2) {
        if (plan.steps & (size / plan.min_size)) {
            row = (cts_perf_record_t){.by_events = bench->meter.stream != NULL,
                                      .size      = size,
                                      .bytes     = (double)size,
                                      .messages  = 1};
            measure_size(bench, drivers[bench->test.kind]);
        }
    }
    cts_context_clear();
    cts_meter_close(&bench->meter);
    drivers[bench->test.kind]->close(bench);
    free(bench);
}

static void all_devices(cts_t *t)
{
    one_device(t);
}

static cts_layout_t layout(const cts_instance_t *instance)
{
    return (cts_layout_t){4, 1};
}

CTS_CASE(one_device, .about = "Measures a benchmark.", .rules = "COLL-01",
         .setup = CTS_SETUP_NOTHING, .flags = CTS_INTERNAL | CTS_ANY_LAYOUT,
         .layout = layout);

CTS_CASE(all_devices, .about = "Measures a benchmark over several devices.",
         .rules = "COLL-01", .setup = CTS_SETUP_NOTHING,
         .flags  = CTS_INTERNAL | CTS_ANY_LAYOUT | CTS_ALL_DEVICES,
         .layout = layout);
