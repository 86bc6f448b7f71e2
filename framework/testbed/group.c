#include "testbed/group.h"

#include "testbed/footprint.h"
#include "testbed/shm_cleanup.h"
#include "util/room.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#define LOG_FORWARD_MAX    CTS_MIB
#define STACK_MICROSECONDS 100000

/* If the host has less memory left than the first, a process that holds more
 * than the second is ended. */
#define HOST_RESERVE  (256 * CTS_MIB)
#define LARGE_PROCESS (128 * CTS_MIB)

typedef struct member {
    pid_t pid; /* 0 once reaped, and on other hosts */
    bool killed;
    bool wrapped;
    int sender;
    cts_frame_t **backlog; /* What did not fit into its socket */
    size_t backlog_count;
} member_t;

struct cts_group {
    uint32_t job;
    cts_start_t start;
    cts_link_t *link;
    cts_job_shm_t *shm;
    size_t shm_size;
    int uplink;
    int log;
    size_t logged;
    double weighed;  /* When the memory of its processes was last looked at */
    bool has_failed; /* To start */
    unsigned processes;
    member_t members[];
};

static void report_finding(cts_group_t *group, const cts_finding_t *finding)
{
    cts_link_send(group->link,
                  &(cts_frame_t){CTS_FRAME_FINDING, sizeof(*finding),
                                 group->job, finding->state.rank, 0},
                  finding);
}

/* Gives `success`. A limit of the host costs only the job that meets it. */
static bool require(cts_group_t *group, bool success, const char *what)
{
    cts_finding_t finding = {
            .status = CTS_BROKEN, .ends_case = true, .state.phase = "start"};

    if (!success && !group->has_failed) {
        group->has_failed = true;
        snprintf(finding.message, sizeof(finding.message),
                 "cannot start the ranks: %s: %m", what);
        report_finding(group, &finding);
    }
    return success;
}

static void make_channel(cts_group_t *group, int *read_end, int *write_end)
{
    int ends[2] = {-1, -1};

    require(group, socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0,
            "socketpair");
    *read_end  = ends[0];
    *write_end = ends[1];
}

static int make_shm(cts_group_t *group, const void *task, size_t task_size)
{
    const cts_start_t *start = &group->start;
    int fd                   = memfd_create("uct-cts-shm", 0);
    int flags                = MAP_SHARED;
    cts_job_shm_t *shm;

    group->shm_size = sizeof(*shm) + (start->ranks * sizeof(cts_rank_state_t)) +
                      task_size;
    if (!require(group,
                 (fd >= 0) && (ftruncate(fd, (off_t)group->shm_size) == 0),
                 "memfd_create")) {
        flags |= MAP_ANONYMOUS;
    }
    shm = mmap(NULL, group->shm_size, PROT_READ | PROT_WRITE, flags, fd, 0);
    if (shm == MAP_FAILED) {
        cts_die("cannot start the ranks: mmap: %m");
    }
    /* Ranks map it themselves, and other groups' must not see it. */
    madvise(shm, group->shm_size, MADV_DONTFORK);

    shm->ranks       = start->ranks;
    shm->per_process = start->per_process;
    shm->is_wrapped  = start->wrapped_rank >= 0;
    if (shm->is_wrapped) {
        shm->surroundings = cts_surroundings();
    }
    make_channel(group, &group->uplink, &shm->uplink);
    for (unsigned p = 0; p < group->processes; ++p) {
        group->members[p].sender = -1;
        shm->receiver[p]         = -1;
        shm->sender[p]           = shm->uplink;
        if (start->is_local[p]) {
            make_channel(group, &shm->receiver[p], &shm->sender[p]);
            group->members[p].sender = shm->sender[p];
        }
    }
    for (unsigned rank = 0; rank < start->ranks; ++rank) {
        shm->states[rank].rank = rank;
        CTS_COPY(shm->states[rank].phase, "start");
    }
    memcpy(&shm->states[start->ranks], task, task_size);
    group->shm = shm;
    return fd;
}

/* Closes the descriptors of the spawner and of other groups and processes. */
static void close_all_but(const int *keep, size_t count)
{
    DIR *open_fds = opendir("/proc/self/fd");
    struct dirent *entry;

    if (open_fds == NULL) {
        cts_die("cannot start the ranks: /proc/self/fd: %m");
    }
    while ((entry = readdir(open_fds)) != NULL) {
        int fd      = (int)strtol(entry->d_name, NULL, 10);
        bool needed = (fd <= STDERR_FILENO) || (fd == dirfd(open_fds));

        for (size_t i = 0; (i < count) && !needed; ++i) {
            needed = keep[i] == fd;
        }
        if (!needed) {
            close(fd);
        }
    }
    closedir(open_fds);
}

static _Noreturn void exec_wrapped(const char *wrap, int shm_fd,
                                   unsigned process)
{
    execl("/bin/sh", "sh", "-c", cts_format("exec %s", wrap), "sh",
          realpath("/proc/self/exe", NULL), "rank", cts_format("%d", shm_fd),
          cts_format("%u", process), NULL);
    cts_die("cannot run /bin/sh: %m");
}

static void start_member(cts_group_t *group, unsigned process, int shm_fd,
                         int log, const cts_program_t *program)
{
    member_t *member            = &group->members[process];
    pid_t spawner               = getpid();
    pid_t terminal_group        = getpgid(getppid());
    int keep[CTS_RANKS_MAX + 3] = {shm_fd, group->shm->uplink,
                                   group->shm->receiver[process]};
    sigset_t none;

    memcpy(&keep[3], group->shm->sender, group->processes * sizeof(int));
    member->wrapped =
            (group->start.wrapped_rank >= 0) &&
            (group->start.wrapped_rank / group->start.per_process == process);
    member->pid = fork();
    if (member->pid != 0) {
        member->pid = require(group, member->pid > 0, "fork") ? member->pid : 0;
        return;
    }

    /* The spawner may have used the last descriptors that the limit allows. */
    close(group->uplink);
    close(group->log);

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != spawner) {
        _exit(EXIT_FAILURE);
    }
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);

    if (member->wrapped) {
        /* The runner's process group owns the terminal, which a debugger needs.
         */
        setpgid(0, terminal_group);
        close_all_but(keep, group->processes + 3);
        exec_wrapped(group->start.wrap, shm_fd, process);
    }

    /* A POSIX process group of its own, so that what it forks ends with it. */
    setpgid(0, 0);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    close_all_but(keep, group->processes + 3);
    cts_process_enter(shm_fd, process, program);
}

static void report_exit(cts_group_t *group, unsigned process, int wait_status)
{
    unsigned first = process * group->start.per_process;
    size_t size =
            CTS_MIN(group->start.per_process, group->start.ranks - first) *
            sizeof(cts_rank_state_t);
    cts_death_t *news = cts_alloc(sizeof(*news) + size);

    news->wait_status = wait_status;
    news->killed      = group->members[process].killed;
    memcpy(news->states, &group->shm->states[first], size);
    cts_link_send(group->link,
                  &(cts_frame_t){CTS_FRAME_EXIT, sizeof(*news) + size,
                                 group->job, first, 0},
                  news);
    free(news);
}

cts_group_t *cts_group_start(const cts_frame_t *frame, cts_link_t *link,
                             const cts_program_t *program)
{
    const cts_start_t *start = (const cts_start_t *)frame->data;
    unsigned processes = cts_process_count(start->ranks, start->per_process);
    cts_group_t *group =
            cts_alloc(sizeof(*group) + (processes * sizeof(member_t)));
    int shm_fd, log[2] = {-1, -1};

    group->job       = frame->job;
    group->start     = *start;
    group->link      = link;
    group->processes = processes;
    group->weighed   = cts_now();
    shm_fd = make_shm(group, start + 1, frame->length - sizeof(*start));
    require(group, pipe(log) == 0, "pipe");
    fcntl(log[0], F_SETFL, O_NONBLOCK);
    group->log = log[0];

    for (unsigned p = 0; p < processes; ++p) {
        if (start->is_local[p]) {
            int receiver = group->shm->receiver[p];

            if (!group->has_failed) {
                start_member(group, p, shm_fd, log[1], program);
            }
            if (group->has_failed) {
                group->members[p].killed = true;
                report_exit(group, p, 0);
            }
            close(receiver);
        }
    }
    close(group->shm->uplink);
    close(shm_fd);
    close(log[1]);
    return group;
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

static void post(member_t *member, const cts_frame_t *frame)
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
            post(&group->members[p], frame);
        }
    } else {
        post(member_of(group, frame->to), frame);
    }
}

/* All stop before any dies, or the rest would report the loss of a peer. */
static void kill_members(member_t *members, unsigned count, bool force)
{
    for (member_t *m = members; m < members + count; ++m) {
        if ((m->pid != 0) && m->wrapped && !force) {
            post(m, &(cts_frame_t){.type = CTS_FRAME_KILL});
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
    report_finding(group, &finding);
    cts_group_kill(group, false);
}

void cts_group_weigh(cts_group_t *group)
{
    if (cts_now() < group->weighed + CTS_WEIGH_SECONDS) {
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

void cts_group_pump(cts_group_t *group)
{
    static union {
        cts_frame_t frame;
        uint8_t bytes[sizeof(cts_frame_t) + CTS_RANK_FRAME_MAX];
    } in;
    ssize_t size;

    /* One read, so that a rank that prints for ever starves nothing. */
    size = read(group->log, in.bytes, sizeof(in.bytes));
    if ((size > 0) && (group->logged < LOG_FORWARD_MAX)) {
        group->logged += size;
        cts_link_send(group->link,
                      &(cts_frame_t){CTS_FRAME_LOG, size, group->job, 0, 0},
                      in.bytes);
    }
    close_at_end(&group->log, size);

    while ((size = recv(group->uplink, &in, sizeof(in), MSG_DONTWAIT)) >=
           (ssize_t)sizeof(cts_frame_t)) {
        in.frame.job    = group->job;
        in.frame.length = size - sizeof(cts_frame_t);
        cts_link_send(group->link, &in.frame, in.frame.data);
        if (in.frame.type == CTS_FRAME_LEAVE) {
            kill_members(member_of(group, in.frame.from), 1, false);
        }
    }
    close_at_end(&group->uplink, size);

    for (unsigned p = 0; p < group->processes; ++p) {
        send_backlog(&group->members[p]);
    }
}

void cts_group_reaped(cts_group_t *group, pid_t pid, int wait_status)
{
    for (unsigned p = 0; p < group->processes; ++p) {
        if (group->members[p].pid == pid) {
            group->members[p].pid = 0;
            kill(-pid, SIGKILL);
            cts_shm_remove_sysv(pid);
            cts_group_pump(group);
            report_exit(group, p, wait_status);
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
