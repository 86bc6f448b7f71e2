#include "testbed/pool.h"

#include "testbed/spawner.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A process stuck in a driver outlives SIGKILL; the run goes on without it. */
#define KILL_SECONDS 10.0
#define TICK_MS      50

struct cts_pool {
    pid_t spawner;
    cts_link_t *hosts;
    size_t host_count;
    cts_job_t **jobs;
    size_t job_count;
    uint32_t last_id;
};

static volatile sig_atomic_t interrupted;

static void on_interrupt(int number)
{
    interrupted = number;
}

int cts_pool_interrupted(void)
{
    return interrupted;
}

void cts_pool_resend_signal(void)
{
    if (interrupted != 0) {
        fflush(NULL);
        signal(interrupted, SIG_DFL);
        raise(interrupted);
    }
}

cts_pool_t *cts_pool_create(const cts_program_t *program)
{
    struct sigaction action = {.sa_handler = on_interrupt,
                               .sa_flags   = SA_RESTART};
    cts_pool_t *pool        = cts_alloc(sizeof(*pool));
    int fd                  = cts_spawner_start(program, &pool->spawner);

    CTS_APPEND(pool->hosts, pool->host_count)->fd = fd;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGHUP, &action, NULL);
    return pool;
}

void cts_pool_destroy(cts_pool_t *pool)
{
    for (size_t i = 0; i < pool->host_count; ++i) {
        cts_link_close(&pool->hosts[i]);
    }
    TEMP_FAILURE_RETRY(waitpid(pool->spawner, NULL, 0));
    for (size_t i = 0; i < pool->job_count; ++i) {
        cts_job_free(pool->jobs[i]);
    }
    free(pool->jobs);
    free(pool->hosts);
    free(pool);
}

static bool runs_on(const cts_job_t *job, unsigned host)
{
    for (unsigned p = 0; p < job->process_count; ++p) {
        if (job->processes[p].host == host) {
            return true;
        }
    }
    return false;
}

void cts_pool_start(cts_pool_t *pool, cts_job_t *job)
{
    cts_frame_t header = {.type   = CTS_FRAME_START,
                          .length = sizeof(cts_start_t) + job->task_size,
                          .job    = ++pool->last_id};
    cts_start_t *start = cts_alloc(header.length);

    start->ranks        = job->ranks;
    start->per_process  = job->per_process;
    start->wrapped_rank = -1;
    if (job->wrap != NULL) {
        start->wrapped_rank = (int)CTS_MIN(job->wrapped_rank, job->ranks - 1);
        CTS_COPY(start->wrap, job->wrap);
    }
    memcpy(start + 1, job->task, job->task_size);

    for (unsigned host = 0; host < pool->host_count; ++host) {
        for (unsigned p = 0; p < job->process_count; ++p) {
            start->is_local[p] = job->processes[p].host == host;
        }
        if (runs_on(job, host)) {
            cts_link_send(&pool->hosts[host], &header, start);
        }
    }
    free(start);

    job->id                                  = header.job;
    job->started                             = cts_now();
    *CTS_APPEND(pool->jobs, pool->job_count) = job;
}

size_t cts_pool_running(const cts_pool_t *pool)
{
    return pool->job_count;
}

static void broadcast(cts_pool_t *pool, const cts_job_t *job,
                      cts_frame_type_t type, unsigned from)
{
    cts_frame_t header = {.type = type, .job = job->id, .from = from};

    for (unsigned host = 0; host < pool->host_count; ++host) {
        if (runs_on(job, host)) {
            cts_link_send(&pool->hosts[host], &header, NULL);
        }
    }
}

static void end_job(cts_pool_t *pool, cts_job_t *job)
{
    if (job->ended == 0) {
        job->ended = cts_now();
        broadcast(pool, job, CTS_FRAME_KILL, 0);
    }
}

static void route(cts_pool_t *pool, cts_job_t *job, const cts_frame_t *frame)
{
    if ((frame->type == CTS_FRAME_NOTE) || (frame->type == CTS_FRAME_BARRIER)) {
        unsigned host = job->processes[frame->to / job->per_process].host;

        cts_link_send(&pool->hosts[host], frame, frame->data);
    } else if (cts_job_take(job, frame)) {
        end_job(pool, job);
    } else if ((frame->type == CTS_FRAME_EXIT) &&
               job->processes[frame->from / job->per_process].leaving) {
        broadcast(pool, job, CTS_FRAME_GONE, frame->from);
    }
}

static void read_host(cts_pool_t *pool, cts_link_t *link)
{
    cts_frame_t *frame;

    cts_link_pump(link);
    while ((frame = cts_link_receive(link)) != NULL) {
        for (size_t i = 0; i < pool->job_count; ++i) {
            cts_job_t *job = pool->jobs[i];

            if ((job->id == frame->job) && (frame->from < job->ranks) &&
                (frame->to < job->ranks)) {
                route(pool, job, frame);
            }
        }
        free(frame);
    }
    if (link->closed && (interrupted == 0)) {
        cts_die("the process that starts the ranks has died");
    }
}

static void serve(cts_pool_t *pool)
{
    struct pollfd *fds = cts_alloc(pool->host_count * sizeof(*fds));

    for (size_t i = 0; i < pool->host_count; ++i) {
        fds[i].fd     = pool->hosts[i].fd;
        fds[i].events = cts_link_events(&pool->hosts[i]);
    }
    poll(fds, pool->host_count, TICK_MS);
    for (size_t i = 0; i < pool->host_count; ++i) {
        if (fds[i].revents != 0) {
            read_host(pool, &pool->hosts[i]);
        }
    }
    free(fds);
}

static bool has_finished(cts_pool_t *pool, cts_job_t *job)
{
    double now = cts_now();

    if (cts_job_is_over(job)) {
        return true;
    }
    if ((job->ended == 0) && (job->timeout > 0) &&
        (now > job->started + job->timeout)) {
        job->timed_out = true;
        end_job(pool, job);
    }
    return (job->ended != 0) && (job->wrap == NULL) &&
           (now > job->ended + KILL_SECONDS);
}

cts_job_t *cts_pool_wait(cts_pool_t *pool)
{
    while ((pool->job_count > 0) && (interrupted == 0)) {
        for (size_t i = 0; i < pool->job_count; ++i) {
            cts_job_t *job = pool->jobs[i];

            if (has_finished(pool, job)) {
                pool->jobs[i] = pool->jobs[--pool->job_count];
                cts_job_conclude(job);
                return job;
            }
        }
        serve(pool);
    }
    return NULL;
}
