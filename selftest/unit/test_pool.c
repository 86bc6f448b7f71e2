/* The runner's side of a job on other hosts, whose agents the test plays. */
#include "unit.h"

#include <uct-cts/core.h>

#include "hosts/pool.h"

#define AGENTS 2

static cts_pool_t *pool;
static cts_link_t agents[AGENTS];
static cts_job_t *job;

static void preload_nothing(void)
{
}

/* A process on each of the other hosts, which get their own last byte. */
static void start_job(double silence_of_second)
{
    static const cts_program_t program = {preload_nothing};
    static const char *const names[]   = {"left", "right"};
    int ends[2];

    pool = cts_pool_create(&program);
    job  = cts_job_create(AGENTS, 1);
    for (unsigned i = 0; i < AGENTS; ++i) {
        assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
        agents[i] = (cts_link_t){.fd = ends[0]};
        cts_pool_add_host(pool, &(cts_link_t){.fd = ends[1]}, names[i],
                          (i == 0) ? 100 : silence_of_second);
        job->processes[i].host = i + 1;
    }
    job->task        = cts_format("task ?");
    job->task_size   = sizeof("task ?");
    job->parts       = cts_format("01");
    job->part_offset = strlen("task ");
    job->part_size   = 1;
    cts_pool_start(pool, job);
}

static int end_job(void **state)
{
    cts_job_free(job);
    cts_pool_destroy(pool);
    for (unsigned i = 0; i < AGENTS; ++i) {
        cts_link_close(&agents[i]);
    }
    return 0;
}

static void expect_frame(unsigned agent, cts_frame_type_t type, size_t offset,
                         const char *text)
{
    cts_frame_t *frame;

    cts_link_pump(&agents[agent]);
    frame = cts_link_receive(&agents[agent]);
    assert_non_null(frame);
    assert_int_equal(frame->type, type);
    assert_string_equal((const char *)frame->data + offset, text);
    free(frame);
}

static void expect_loss(const char *glob)
{
    assert_ptr_equal(cts_pool_wait(pool), job);
    assert_int_equal(job->finding_count, 1);
    assert_int_equal(job->findings->status, CTS_BROKEN);
    assert_int_equal(job->findings->state.rank, 1);
    assert_true(cts_matches(glob, cts_pool_loss(pool)));
    expect_frame(0, CTS_FRAME_START, sizeof(cts_start_t), "task 0");
    expect_frame(0, CTS_FRAME_KILL, 0, "");
}

static void notes_cross_hosts(void **state)
{
    start_job(100);
    assert_int_equal(cts_pool_running_on(pool, 0), 0);
    assert_int_equal(cts_pool_running_on(pool, 2), 1);
    cts_link_send(&agents[0],
                  &(cts_frame_t){CTS_FRAME_OOB, 4, job->id, 0, AGENTS}, "lost");
    cts_link_send(&agents[0], &(cts_frame_t){CTS_FRAME_OOB, 5, job->id, 0, 1},
                  "hello");
    for (unsigned i = 0; i < AGENTS; ++i) {
        cts_link_send(&agents[i], &(cts_frame_t){CTS_FRAME_DONE, 0, job->id, i},
                      NULL);
        cts_link_send(
                &agents[i],
                &(cts_frame_t){CTS_FRAME_EXIT, sizeof(cts_death_t), job->id, i},
                &(cts_death_t){0});
    }
    assert_ptr_equal(cts_pool_wait(pool), job);
    assert_int_equal(job->finding_count, 0);
    assert_int_equal(cts_pool_running_on(pool, 2), 0);
    expect_frame(1, CTS_FRAME_START, sizeof(cts_start_t), "task 1");
    expect_frame(1, CTS_FRAME_OOB, 0, "hello");
}

static void a_silent_host_is_lost(void **state)
{
    start_job(0.01);
    expect_loss("*right:?no?word*?s");
}

static void a_host_that_hangs_up_is_lost(void **state)
{
    start_job(100);
    cts_link_close(&agents[1]);
    expect_loss("*right:*gone");
}

static void an_oversize_frame_drops_its_host(void **state)
{
    cts_frame_t header = {CTS_FRAME_LOG, CTS_FRAME_MAX + 1};

    start_job(100);
    assert_int_equal(send(agents[1].fd, &header, sizeof(header), 0),
                     sizeof(header));
    expect_loss("*right:*");
}

UNIT_MAIN(cmocka_unit_test_teardown(notes_cross_hosts, end_job),
          cmocka_unit_test_teardown(a_silent_host_is_lost, end_job),
          cmocka_unit_test_teardown(a_host_that_hangs_up_is_lost, end_job),
          cmocka_unit_test_teardown(an_oversize_frame_drops_its_host, end_job));
