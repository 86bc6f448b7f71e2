#include "testbed/members.h"

#include "testbed/footprint.h"
#include "testbed/shm_cleanup.h"
#include "util/room.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#define LOG_FORWARD_MAX    CTS_MIB
#define STACK_MICROSECONDS 100000

/* If the host has less memory left than the first, a process that holds more
 * than the second is ended. */
#define HOST_RESERVE  (256 * CTS_MIB)
#define LARGE_PROCESS (128 * CTS_MIB)

/* A driver keeps a little of each job, so warm processes do not live for ever.
 */
#define WARM_JOBS_MAX 200

void cts_group_report(cts_group_t *group, const cts_finding_t *finding)
{
    cts_link_send(group->link,
                  &(cts_frame_t){CTS_FRAME_FINDING, sizeof(*finding),
                                 group->job, finding->state.rank, 0},
                  finding);
}

void cts_group_report_exit(cts_group_t *group, unsigned process,
                           int wait_status)
{
    unsigned first = process * group->start.per_process;
    size_t size =
            CTS_MIN(group->start.per_process, group->start.ranks - first) *
            sizeof(cts_rank_state_t);
    cts_death_t *news = cts_alloc(sizeof(*news) + size);

    news->wait_status  = wait_status;
    news->killed       = group->members[process].killed;
    news->earlier_jobs = group->earlier_jobs;
    memcpy(news->states, &group->shm->states[first], size);
    cts_link_send(group->link,
                  &(cts_frame_t){CTS_FRAME_EXIT, sizeof(*news) + size,
                                 group->job, first, 0},
                  news);
    free(news);
}

uint32_t cts_group_job(const cts_group_t *group)
{
    return group->job;
}

void cts_group_watch(const cts_group_t *group, struct pollfd **fds,
                     size_t *count)
{
    *CTS_APPEND(*fds, *count) = (struct pollfd){group->uplink, POLLIN, 0};
    *CTS_APPEND(*fds, *count) = (struct pollfd){group->log, POLLIN, 0};
    for (unsigned p = 0; p < group->processes; ++p) {
        if (group->members[p].backlog_count > 0) {
            *CTS_APPEND(*fds, *count) =
                    (struct pollfd){group->members[p].sender, POLLOUT, 0};
        }
    }
}

static void send_backlog(member_t *member)
{
    while (member->backlog_count > 0) {
        cts_frame_t *frame = member->backlog[0];

        if ((send(member->sender, frame, sizeof(*frame) + frame->length,
                  MSG_DONTWAIT | MSG_NOSIGNAL) < 0) &&
            (errno == EAGAIN)) {
            return;
        }
        free(frame);
        memmove(member->backlog, member->backlog + 1,
                --member->backlog_count * sizeof(cts_frame_t *));
    }
}

void cts_member_post(member_t *member, const cts_frame_t *frame)
{
    if (member->pid != 0) {
        *CTS_APPEND(member->backlog, member->backlog_count) =
                cts_frame_copy(frame, frame->data);
        send_backlog(member);
    }
}

static member_t *member_of(cts_group_t *group, unsigned rank)
{
    return &group->members[CTS_MIN(rank / group->start.per_process,
                                   group->processes - 1)];
}

/* A rank that is stuck in the kernel never answers, so this does not wait for
 * the answers. It only leaves time for them. */
static void request_stacks(const cts_group_t *group)
{
    for (unsigned p = 0; p < group->processes; ++p) {
        if ((group->members[p].pid != 0) && !group->members[p].wrapped) {
            kill(group->members[p].pid, CTS_STACK_SIGNAL);
        }
    }
    usleep(STACK_MICROSECONDS);
}

void cts_group_deliver(cts_group_t *group, const cts_frame_t *frame)
{
    if (frame->type == CTS_FRAME_KILL) {
        if (frame->from == CTS_KILL_AFTER_STACKS) {
            request_stacks(group);
        }
        cts_group_kill(group, false);
    } else if (frame->type == CTS_FRAME_GONE) {
        for (unsigned p = 0; p < group->processes; ++p) {
            cts_member_post(&group->members[p], frame);
        }
    } else {
        cts_member_post(member_of(group, frame->to), frame);
    }
}

/* All stop before any dies, or the rest would report the loss of a peer. */
static void kill_members(member_t *members, unsigned count, bool force)
{
    for (member_t *m = members; m < members + count; ++m) {
        if ((m->pid != 0) && m->wrapped && !force) {
            cts_member_post(m, &(cts_frame_t){.type = CTS_FRAME_KILL});
            m->killed = true;
        } else if ((m->pid != 0) && !m->killed) {
            m->killed = cts_stop_child(m->pid);
            cts_shm_unlink_named(m->pid);
        }
    }
    for (member_t *m = members; m < members + count; ++m) {
        if ((m->pid != 0) && (!m->wrapped || force)) {
            kill(m->pid, SIGKILL);
        }
    }
}

void cts_group_kill(cts_group_t *group, bool force)
{
    group->may_stay = false;
    kill_members(group->members, group->processes, force);
}

static void weigh(cts_group_t *group, unsigned process)
{
    size_t bytes          = cts_footprint(group->members[process].pid);
    size_t bound          = group->start.memory_bound;
    bool runs_away        = (bound != 0) && (bytes > bound);
    cts_finding_t finding = {
            .status    = runs_away ? CTS_FAIL : CTS_BROKEN,
            .ends_case = true,
            .state     = group->shm->states[(size_t)process *
                                        group->start.per_process]};

    if (runs_away) {
        CTS_COPY(finding.id, "runaway-memory");
        snprintf(finding.message, sizeof(finding.message),
                 "took %zu MiB of memory, and was ended; if the transport "
                 "needs more than %zu MiB, raise --rank-memory",
                 bytes / CTS_MIB, bound / CTS_MIB);
    } else if ((bytes > LARGE_PROCESS) && (cts_memory_room() < HOST_RESERVE)) {
        snprintf(finding.message, sizeof(finding.message),
                 "was ended at %zu MiB, because the host is out of memory",
                 bytes / CTS_MIB);
    } else {
        return;
    }
    finding.state.rank = process * group->start.per_process;
    cts_group_report(group, &finding);
    cts_group_kill(group, false);
}

void cts_group_weigh(cts_group_t *group)
{
    if (group->is_idle || (cts_now() < group->weighed + CTS_WEIGH_SECONDS)) {
        return;
    }
    for (unsigned p = 0; p < group->processes; ++p) {
        const member_t *member = &group->members[p];

        if ((member->pid != 0) && !member->killed && !member->wrapped) {
            weigh(group, p);
        }
    }
    group->weighed = cts_now();
}

static void close_at_end(int *fd, ssize_t last_read)
{
    if (last_read == 0) {
        close(*fd);
        *fd = -1;
    }
}

/* One read, so that a rank that prints for ever starves nothing. */
static void forward_log(cts_group_t *group)
{
    static char text[64 * CTS_KIB]; /* All that a pipe holds */
    ssize_t size = read(group->log, text, sizeof(text));

    if ((size > 0) && (group->logged < LOG_FORWARD_MAX)) {
        group->logged += size;
        cts_link_send(group->link,
                      &(cts_frame_t){CTS_FRAME_LOG, size, group->job, 0, 0},
                      text);
    }
    close_at_end(&group->log, size);
}

/* Warm processes do not exit, so their job is over when each is done or dead.
 */
static void end_warm_job(cts_group_t *group)
{
    for (unsigned p = 0; p < group->processes; ++p) {
        if ((group->members[p].pid != 0) && !group->members[p].done) {
            return;
        }
    }
    if (!group->may_stay || (group->earlier_jobs == WARM_JOBS_MAX)) {
        cts_group_kill(group, false);
        return;
    }
    forward_log(group);
    for (unsigned p = 0; p < group->processes; ++p) {
        cts_group_report_exit(group, p, 0);
    }
    group->is_idle = true;
}

bool cts_group_is_warm(const cts_group_t *group)
{
    return group->is_idle && group->may_stay;
}

unsigned cts_group_size(const cts_group_t *group)
{
    return group->processes;
}

void cts_group_pump(cts_group_t *group)
{
    static union {
        cts_frame_t frame;
        uint8_t bytes[sizeof(cts_frame_t) + CTS_RANK_FRAME_MAX];
    } in;
    ssize_t size;

    forward_log(group);
    while ((size = recv(group->uplink, &in, sizeof(in), MSG_DONTWAIT)) >=
           (ssize_t)sizeof(cts_frame_t)) {
        in.frame.job    = group->job;
        in.frame.length = size - sizeof(cts_frame_t);
        cts_link_send(group->link, &in.frame, in.frame.data);
        member_of(group, in.frame.from)->done |=
                in.frame.type == CTS_FRAME_DONE;
        group->may_stay &= (in.frame.type != CTS_FRAME_FINDING) &&
                           (in.frame.type != CTS_FRAME_LEAVE);
        if (in.frame.type == CTS_FRAME_LEAVE) {
            kill_members(member_of(group, in.frame.from), 1, false);
        }
    }
    close_at_end(&group->uplink, size);
    if ((group->start.warm_key != 0) && (!group->is_idle || !group->may_stay)) {
        end_warm_job(group);
    }

    for (unsigned p = 0; p < group->processes; ++p) {
        send_backlog(&group->members[p]);
    }
}

void cts_group_reaped(cts_group_t *group, pid_t pid, int wait_status)
{
    for (unsigned p = 0; p < group->processes; ++p) {
        if (group->members[p].pid == pid) {
            group->members[p].pid = 0;
            group->may_stay       = false;
            kill(-pid, SIGKILL);
            cts_shm_remove_sysv(pid);
            cts_group_pump(group);
            cts_group_report_exit(group, p, wait_status);
        }
    }
}

bool cts_group_is_over(const cts_group_t *group)
{
    for (unsigned p = 0; p < group->processes; ++p) {
        if (group->members[p].pid != 0) {
            return false;
        }
    }
    return true;
}

void cts_group_free(cts_group_t *group)
{
    for (member_t *m = group->members; m < group->members + group->processes;
         ++m) {
        for (size_t i = 0; i < m->backlog_count; ++i) {
            free(m->backlog[i]);
        }
        free(m->backlog);
        close(m->sender);
    }
    close(group->uplink);
    close(group->log);
    munmap(group->shm, group->shm_size);
    free(group);
}
