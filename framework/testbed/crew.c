#include "testbed/crew.h"

#include "testbed/sweep.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#define LOG_FORWARD_MAX CTS_MIB

typedef struct member {
    pid_t pid; /* 0 once reaped, and on other hosts */
    bool killed;
    bool wrapped;
    int outbox;
    cts_frame_t **backlog; /* What did not fit into its inbox */
    size_t backlog_count;
} member_t;

struct cts_crew {
    uint32_t job;
    cts_start_t start;
    cts_link_t *link;
    cts_board_t *board;
    size_t board_size;
    int uplink;
    int log;
    size_t logged;
    unsigned processes;
    member_t members[];
};

static void require(bool success, const char *what)
{
    if (!success) {
        cts_die("cannot start the ranks: %s: %m", what);
    }
}

static void make_channel(int *read_end, int *write_end)
{
    int ends[2];

    require(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0, "socketpair");
    *read_end  = ends[0];
    *write_end = ends[1];
}

static int make_board(cts_crew_t *crew, const void *task, size_t task_size)
{
    const cts_start_t *start = &crew->start;
    int fd                   = memfd_create("uct-cts-board", 0);
    cts_board_t *board;

    crew->board_size =
            sizeof(*board) + (start->ranks * sizeof(cts_place_t)) + task_size;
    require((fd >= 0) && (ftruncate(fd, (off_t)crew->board_size) == 0),
            "memfd_create");
    board = mmap(NULL, crew->board_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd,
                 0);
    require(board != MAP_FAILED, "mmap");
    /* Ranks map it themselves, and other crews' must not see it. */
    madvise(board, crew->board_size, MADV_DONTFORK);

    board->ranks       = start->ranks;
    board->per_process = start->per_process;
    make_channel(&crew->uplink, &board->uplink);
    for (unsigned p = 0; p < crew->processes; ++p) {
        crew->members[p].outbox = -1;
        board->inbox[p]         = -1;
        board->outbox[p]        = board->uplink;
        if (start->is_local[p]) {
            make_channel(&board->inbox[p], &board->outbox[p]);
            crew->members[p].outbox = board->outbox[p];
        }
    }
    for (unsigned rank = 0; rank < start->ranks; ++rank) {
        board->places[rank].rank = rank;
        CTS_COPY(board->places[rank].phase, "start");
    }
    memcpy(&board->places[start->ranks], task, task_size);
    crew->board = board;
    return fd;
}

/* Closes the descriptors of the spawner and of other crews and processes. */
static void close_all_but(const int *keep, size_t count)
{
    DIR *open_fds = opendir("/proc/self/fd");
    struct dirent *entry;

    require(open_fds != NULL, "/proc/self/fd");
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

static _Noreturn void exec_wrapped(const char *wrap, int board_fd,
                                   unsigned process)
{
    execl("/bin/sh", "sh", "-c", cts_format("exec %s", wrap), "sh",
          realpath("/proc/self/exe", NULL), "rank", cts_format("%d", board_fd),
          cts_format("%u", process), NULL);
    cts_die("cannot run /bin/sh: %m");
}

static void start_member(cts_crew_t *crew, unsigned process, int board_fd,
                         int log, const cts_program_t *program)
{
    member_t *member            = &crew->members[process];
    pid_t spawner               = getpid();
    pid_t terminal_group        = getpgid(getppid());
    int keep[CTS_RANKS_MAX + 3] = {board_fd, crew->board->uplink,
                                   crew->board->inbox[process]};
    sigset_t none;

    memcpy(&keep[3], crew->board->outbox, crew->processes * sizeof(int));
    member->wrapped =
            (crew->start.wrapped_rank >= 0) &&
            (crew->start.wrapped_rank / crew->start.per_process == process);
    member->pid = fork();
    require(member->pid >= 0, "fork");
    if (member->pid > 0) {
        return;
    }

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != spawner) {
        _exit(EXIT_FAILURE);
    }
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);

    if (member->wrapped) {
        /* The runner's group owns the terminal, which a debugger needs. */
        setpgid(0, terminal_group);
        close_all_but(keep, crew->processes + 3);
        exec_wrapped(crew->start.wrap, board_fd, process);
    }

    /* Its own group, so that what it forks ends with it. */
    setpgid(0, 0);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    close_all_but(keep, crew->processes + 3);
    cts_bed_enter(board_fd, process, program);
}

cts_crew_t *cts_crew_start(const cts_frame_t *frame, cts_link_t *link,
                           const cts_program_t *program)
{
    const cts_start_t *start = (const cts_start_t *)frame->data;
    unsigned processes = cts_process_count(start->ranks, start->per_process);
    cts_crew_t *crew =
            cts_alloc(sizeof(*crew) + (processes * sizeof(member_t)));
    int board_fd, log[2];

    crew->job       = frame->job;
    crew->start     = *start;
    crew->link      = link;
    crew->processes = processes;
    board_fd = make_board(crew, start + 1, frame->length - sizeof(*start));
    require(pipe(log) == 0, "pipe");
    fcntl(log[0], F_SETFL, O_NONBLOCK);
    crew->log = log[0];

    for (unsigned p = 0; p < processes; ++p) {
        if (start->is_local[p]) {
            int inbox = crew->board->inbox[p];

            start_member(crew, p, board_fd, log[1], program);
            close(inbox);
        }
    }
    close(crew->board->uplink);
    close(board_fd);
    close(log[1]);
    return crew;
}

uint32_t cts_crew_job(const cts_crew_t *crew)
{
    return crew->job;
}

void cts_crew_watch(const cts_crew_t *crew, struct pollfd **fds, size_t *count)
{
    *CTS_APPEND(*fds, *count) = (struct pollfd){crew->uplink, POLLIN, 0};
    *CTS_APPEND(*fds, *count) = (struct pollfd){crew->log, POLLIN, 0};
    for (unsigned p = 0; p < crew->processes; ++p) {
        if (crew->members[p].backlog_count > 0) {
            *CTS_APPEND(*fds, *count) =
                    (struct pollfd){crew->members[p].outbox, POLLOUT, 0};
        }
    }
}

static void send_backlog(member_t *member)
{
    while (member->backlog_count > 0) {
        cts_frame_t *frame = member->backlog[0];

        if ((send(member->outbox, frame, sizeof(*frame) + frame->length,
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

static member_t *member_of(cts_crew_t *crew, unsigned rank)
{
    return &crew->members[CTS_MIN(rank / crew->start.per_process,
                                  crew->processes - 1)];
}

void cts_crew_deliver(cts_crew_t *crew, const cts_frame_t *frame)
{
    if (frame->type == CTS_FRAME_KILL) {
        cts_crew_kill(crew, false);
    } else if (frame->type == CTS_FRAME_GONE) {
        for (unsigned p = 0; p < crew->processes; ++p) {
            post(&crew->members[p], frame);
        }
    } else {
        post(member_of(crew, frame->to), frame);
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
            m->killed = cts_sweep_stop(m->pid);
            cts_sweep_named(m->pid);
        }
    }
    for (member_t *m = members; m < members + count; ++m) {
        if ((m->pid != 0) && (!m->wrapped || force)) {
            kill(m->pid, SIGKILL);
        }
    }
}

void cts_crew_kill(cts_crew_t *crew, bool force)
{
    kill_members(crew->members, crew->processes, force);
}

static void close_at_end(int *fd, ssize_t last_read)
{
    if (last_read == 0) {
        close(*fd);
        *fd = -1;
    }
}

void cts_crew_pump(cts_crew_t *crew)
{
    static union {
        cts_frame_t frame;
        uint8_t bytes[sizeof(cts_frame_t) + CTS_NOTE_MAX];
    } in;
    ssize_t size;

    /* One read, so that a rank that prints for ever starves nothing. */
    size = read(crew->log, in.bytes, sizeof(in.bytes));
    if ((size > 0) && (crew->logged < LOG_FORWARD_MAX)) {
        crew->logged += size;
        cts_link_send(crew->link,
                      &(cts_frame_t){CTS_FRAME_LOG, size, crew->job, 0, 0},
                      in.bytes);
    }
    close_at_end(&crew->log, size);

    while ((size = recv(crew->uplink, &in, sizeof(in), MSG_DONTWAIT)) >=
           (ssize_t)sizeof(cts_frame_t)) {
        in.frame.job    = crew->job;
        in.frame.length = size - sizeof(cts_frame_t);
        cts_link_send(crew->link, &in.frame, in.frame.data);
        if (in.frame.type == CTS_FRAME_LEAVE) {
            kill_members(member_of(crew, in.frame.from), 1, false);
        }
    }
    close_at_end(&crew->uplink, size);

    for (unsigned p = 0; p < crew->processes; ++p) {
        send_backlog(&crew->members[p]);
    }
}

static void report_exit(cts_crew_t *crew, unsigned process, int wait_status)
{
    unsigned first = process * crew->start.per_process;
    size_t places =
            CTS_MIN(crew->start.per_process, crew->start.ranks - first) *
            sizeof(cts_place_t);
    cts_death_t *news = cts_alloc(sizeof(*news) + places);

    news->wait_status = wait_status;
    news->killed      = crew->members[process].killed;
    memcpy(news->places, &crew->board->places[first], places);
    cts_link_send(crew->link,
                  &(cts_frame_t){CTS_FRAME_EXIT, sizeof(*news) + places,
                                 crew->job, first, 0},
                  news);
    free(news);
}

void cts_crew_reaped(cts_crew_t *crew, pid_t pid, int wait_status)
{
    for (unsigned p = 0; p < crew->processes; ++p) {
        if (crew->members[p].pid == pid) {
            crew->members[p].pid = 0;
            kill(-pid, SIGKILL);
            cts_sweep_sysv(pid);
            cts_crew_pump(crew);
            report_exit(crew, p, wait_status);
        }
    }
}

bool cts_crew_is_over(const cts_crew_t *crew)
{
    for (unsigned p = 0; p < crew->processes; ++p) {
        if (crew->members[p].pid != 0) {
            return false;
        }
    }
    return true;
}

void cts_crew_free(cts_crew_t *crew)
{
    for (member_t *m = crew->members; m < crew->members + crew->processes;
         ++m) {
        for (size_t i = 0; i < m->backlog_count; ++i) {
            free(m->backlog[i]);
        }
        free(m->backlog);
        close(m->outbox);
    }
    close(crew->uplink);
    close(crew->log);
    munmap(crew->board, crew->board_size);
    free(crew);
}
