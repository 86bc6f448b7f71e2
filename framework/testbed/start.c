/* Starts a job: in new processes, or in those that an earlier job left warm. */
#include "testbed/members.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

/* Gives `success`. A limit of the host costs only the job that meets it. */
static bool require(cts_group_t *group, bool success, const char *what)
{
    cts_finding_t finding = {
            .status = CTS_BROKEN, .ends_case = true, .state.phase = "start"};

    if (!success && !group->has_failed) {
        group->has_failed = true;
        snprintf(finding.message, sizeof(finding.message),
                 "cannot start the ranks: %s: %m", what);
        cts_group_report(group, &finding);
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

static size_t shm_size(const cts_start_t *start, size_t task_size)
{
    return sizeof(cts_job_shm_t) + (start->ranks * sizeof(cts_rank_state_t)) +
           task_size;
}

static void write_task(cts_job_shm_t *shm, const void *task, size_t task_size)
{
    for (unsigned rank = 0; rank < shm->ranks; ++rank) {
        shm->states[rank] = (cts_rank_state_t){.rank = rank, .phase = "start"};
    }
    memcpy(&shm->states[shm->ranks], task, task_size);
}

static int make_shm(cts_group_t *group, const void *task, size_t task_size)
{
    const cts_start_t *start = &group->start;
    int fd                   = memfd_create("uct-cts-shm", 0);
    int flags                = MAP_SHARED;
    cts_job_shm_t *shm;

    group->shm_size = shm_size(start, task_size);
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
    shm->stays_warm  = start->warm_key != 0;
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
    write_task(shm, task, task_size);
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
    group->may_stay  = start->warm_key != 0;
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
                cts_group_report_exit(group, p, 0);
            }
            close(receiver);
        }
    }
    close(group->shm->uplink);
    close(shm_fd);
    close(log[1]);
    return group;
}

bool cts_group_restart(cts_group_t *group, const cts_frame_t *frame)
{
    const cts_start_t *start = (const cts_start_t *)frame->data;
    size_t task_size         = frame->length - sizeof(*start);

    if (!cts_group_is_warm(group) ||
        (start->warm_key != group->start.warm_key) ||
        (start->ranks != group->start.ranks) ||
        (start->per_process != group->start.per_process) ||
        (shm_size(start, task_size) != group->shm_size)) {
        return false;
    }
    group->job     = frame->job;
    group->start   = *start;
    group->is_idle = false;
    group->logged  = 0;
    ++group->earlier_jobs;
    write_task(group->shm, start + 1, task_size);
    for (unsigned p = 0; p < group->processes; ++p) {
        group->members[p].done = false;
        cts_member_post(&group->members[p],
                        &(cts_frame_t){.type = CTS_FRAME_START});
    }
    return true;
}
