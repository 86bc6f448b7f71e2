#include "hosts/pool.h"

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

/* A tick that takes this long shows that the run was suspended. */
#define SUSPENDED_SECONDS 2.0

typedef struct host {
    cts_link_t link;
    const char *name; /* NULL for this host */
    double silence_limit;
    double last_frame;
    size_t running;
} host_t;

struct cts_pool {
    pid_t spawner;
    char *loss;
    host_t *hosts;
    size_t host_count;
    cts_job_t **jobs;
    size_t job_count;
    uint32_t last_id;
    double last_tick;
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

    CTS_APPEND(pool->hosts, pool->host_count)->link.fd = fd;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGHUP, &action, NULL);
    sigaction(SIGPIPE, &action, NULL);
    return pool;
}

void cts_pool_destroy(cts_pool_t *pool)
{
    for (size_t i = 0; i < pool->host_count; ++i) {
        cts_link_close(&pool->hosts[i].link);
    }
    TEMP_FAILURE_RETRY(waitpid(pool->spawner, NULL, 0));
    for (size_t i = 0; i < pool->job_count; ++i) {
        cts_job_free(pool->jobs[i]);
    }
    free(pool->jobs);
    free(pool->hosts);
    free(pool->loss);
    free(pool);
}

cts_link_t *cts_pool_spawner(cts_pool_t *pool)
{
    return &pool->hosts->link;
}

void cts_pool_add_host(cts_pool_t *pool, const cts_link_t *link,
                       const char *name, double silence_limit)
{
    *CTS_APPEND(pool->hosts, pool->host_count) =
            (host_t){*link, name, silence_limit, cts_now()};
}

const char *cts_pool_loss(const cts_pool_t *pool)
{
    return pool->loss;
}

/* Whether no earlier process of the job is on the same host. */
static bool is_first_on_host(const cts_job_t *job, unsigned process)
{
    unsigned first = 0;

    while (job->processes[first].host != job->processes[process].host) {
        ++first;
    }
    return first == process;
}

/* Time in which the run stood still, as under `scontrol suspend` or `docker
 * pause`, counts against no job and no host. */
static void tick(cts_pool_t *pool)
{
    double gap = cts_now() - pool->last_tick;

    pool->last_tick += gap;
    if (gap < SUSPENDED_SECONDS) {
        return;
    }
    for (size_t i = 0; i < pool->job_count; ++i) {
        pool->jobs[i]->started += gap;
        pool->jobs[i]->was_suspended = true;
    }
    for (size_t i = 0; i < pool->host_count; ++i) {
        pool->hosts[i].last_frame = pool->last_tick;
    }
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
    start->memory_bound = job->memory_bound;
    start->warm_key     = job->warm_key;
    if (job->wrap != NULL) {
        start->wrapped_rank = (int)CTS_MIN(job->wrapped_rank, job->ranks - 1);
        CTS_COPY(start->wrap, job->wrap);
    }
    memcpy(start + 1, job->task, job->task_size);

    for (unsigned first = 0; first < job->process_count; ++first) {
        unsigned host = job->processes[first].host;

        if (!is_first_on_host(job, first)) {
            continue;
        }
        for (unsigned p = 0; p < job->process_count; ++p) {
            start->is_local[p] = job->processes[p].host == host;
        }
        if (job->parts != NULL) {
            memcpy((char *)(start + 1) + job->part_offset,
                   (char *)job->parts + (first * job->part_size),
                   job->part_size);
        }
        cts_link_send(&pool->hosts[host].link, &header, start);
        ++pool->hosts[host].running;
    }
    free(start);

    tick(pool);
    job->id                                  = header.job;
    job->started                             = cts_now();
    *CTS_APPEND(pool->jobs, pool->job_count) = job;
}

size_t cts_pool_running(const cts_pool_t *pool)
{
    return pool->job_count;
}

size_t cts_pool_running_on(const cts_pool_t *pool, unsigned host)
{
    return pool->hosts[host].running;
}

static void broadcast(cts_pool_t *pool, const cts_job_t *job,
                      cts_frame_type_t type, unsigned from)
{
    cts_frame_t header = {.type = type, .job = job->id, .from = from};

    for (unsigned p = 0; p < job->process_count; ++p) {
        if (is_first_on_host(job, p)) {
            cts_link_send(&pool->hosts[job->processes[p].host].link, &header,
                          NULL);
        }
    }
}

static void end_job(cts_pool_t *pool, cts_job_t *job)
{
    if (job->ended == 0) {
        job->ended = cts_now();
        broadcast(pool, job, CTS_FRAME_KILL,
                  job->timed_out ? CTS_KILL_AFTER_STACKS : 0);
    }
}

static void route(cts_pool_t *pool, cts_job_t *job, const cts_frame_t *frame)
{
    if ((frame->type == CTS_FRAME_OOB) || (frame->type == CTS_FRAME_BARRIER)) {
        unsigned host = job->processes[frame->to / job->per_process].host;

        cts_link_send(&pool->hosts[host].link, frame, frame->data);
    } else if (cts_job_take(job, frame)) {
        end_job(pool, job);
    } else if ((frame->type == CTS_FRAME_EXIT) &&
               job->processes[frame->from / job->per_process].leaving) {
        broadcast(pool, job, CTS_FRAME_GONE, frame->from);
    }
}

static void read_host(cts_pool_t *pool, host_t *host)
{
    cts_link_t *link = &host->link;
    cts_frame_t *frame;

    host->last_frame = cts_now();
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
}

static void abandon(cts_pool_t *pool, cts_job_t *job, unsigned host)
{
    unsigned p = 0;

    while ((p < job->process_count) && (job->processes[p].host != host)) {
        ++p;
    }
    if ((p == job->process_count) || cts_job_is_over(job)) {
        return;
    }
    /* What the other ranks have reported meanwhile is a consequence of the
     * loss. */
    job->finding_count = 0;
    job->timed_out     = false;
    CTS_COPY(job->states[(size_t)p * job->per_process].phase, "execute");
    cts_job_add_finding(job, CTS_BROKEN, "host-lost", p * job->per_process,
                        "%s", pool->loss);
    end_job(pool, job);
    for (p = 0; p < job->process_count; ++p) {
        job->processes[p].exited = true;
    }
}

/* If this host is the one that is cut off, all others fall silent together. */
static bool are_all_silent(const cts_pool_t *pool)
{
    for (size_t i = 1; i < pool->host_count; ++i) {
        if (cts_now() <
            pool->hosts[i].last_frame + (pool->hosts[i].silence_limit / 2)) {
            return false;
        }
    }
    return true;
}

static void check_host(cts_pool_t *pool, unsigned index)
{
    const host_t *host = &pool->hosts[index];

    if (host->name == NULL) {
        if (host->link.closed && (interrupted == 0)) {
            cts_die("the process that starts the ranks has died");
        }
        return;
    }
    if (host->link.closed) {
        pool->loss =
                cts_format("lost the host %s: its agent has gone", host->name);
    } else if (cts_now() > host->last_frame + host->silence_limit) {
        pool->loss = cts_format("lost the host %s: no word from it for %g s%s",
                                host->name, host->silence_limit,
                                are_all_silent(pool) ?
                                        ", nor from any other, so the first "
                                        "host may be the one that is cut off" :
                                        "");
    }
    for (size_t i = 0; (pool->loss != NULL) && (i < pool->job_count); ++i) {
        abandon(pool, pool->jobs[i], index);
    }
}

static void serve(cts_pool_t *pool)
{
    struct pollfd *fds = cts_alloc(pool->host_count * sizeof(*fds));
    bool polled;

    for (size_t i = 0; i < pool->host_count; ++i) {
        fds[i].fd     = pool->hosts[i].link.fd;
        fds[i].events = cts_link_events(&pool->hosts[i].link);
    }
    polled = poll(fds, pool->host_count, (interrupted == 0) ? TICK_MS : 0) >= 0;
    tick(pool);
    for (size_t i = 0; i < pool->host_count; ++i) {
        if (fds[i].revents != 0) {
            read_host(pool, &pool->hosts[i]);
        }
    }
    for (size_t i = 0; polled && (i < pool->host_count) && (pool->loss == NULL);
         ++i) {
        check_host(pool, i);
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

static cts_job_t *take_finished(cts_pool_t *pool, const cts_job_t *wanted)
{
    for (size_t i = 0; i < pool->job_count; ++i) {
        cts_job_t *job = pool->jobs[i];

        if (has_finished(pool, job) && ((wanted == NULL) || (job == wanted))) {
            for (unsigned p = 0; p < job->process_count; ++p) {
                pool->hosts[job->processes[p].host].running -=
                        is_first_on_host(job, p);
            }
            pool->jobs[i] = pool->jobs[--pool->job_count];
            cts_job_conclude(job);
            return job;
        }
    }
    return NULL;
}

cts_job_t *cts_pool_wait_for(cts_pool_t *pool, const cts_job_t *wanted)
{
    cts_job_t *job = NULL;

    while ((job == NULL) && (pool->job_count > 0) && (interrupted == 0) &&
           (pool->loss == NULL)) {
        tick(pool);
        job = take_finished(pool, wanted);
        if (job == NULL) {
            serve(pool);
        }
    }
    /* When an agent dies, the launcher signals the others. Look once more, so
     * that the lost host is reported and not just the signal. */
    if ((job == NULL) && (interrupted != 0) && (pool->loss == NULL)) {
        serve(pool);
    }
    return ((job == NULL) && (pool->loss != NULL)) ?
                   take_finished(pool, wanted) :
                   job;
}

cts_job_t *cts_pool_wait(cts_pool_t *pool)
{
    return cts_pool_wait_for(pool, NULL);
}
