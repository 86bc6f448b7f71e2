#include "testbed/spawner.h"

#include "testbed/group.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* How long to wait for killed ranks before exiting without them. */
#define EXIT_SECONDS 5.0

/* Each warm process holds some of a GPU's memory. */
#define IDLE_PROCESSES_MAX 8

typedef struct spawner {
    cts_link_t link;
    const cts_program_t *program;
    int signals;
    cts_group_t **groups;
    size_t group_count;
} spawner_t;

/* NULL if no warm group is left. */
static cts_group_t *longest_idle(const spawner_t *spawner, unsigned *processes)
{
    cts_group_t *found = NULL;

    *processes = 0;
    for (size_t i = 0; i < spawner->group_count; ++i) {
        cts_group_t *group = spawner->groups[i];

        if (cts_group_is_warm(group)) {
            *processes += cts_group_size(group);
            if ((found == NULL) ||
                (cts_group_job(group) < cts_group_job(found))) {
                found = group;
            }
        }
    }
    return found;
}

static void start_job(spawner_t *spawner, const cts_frame_t *frame)
{
    cts_group_t *group;
    unsigned idle;

    for (size_t i = 0; i < spawner->group_count; ++i) {
        if (cts_group_restart(spawner->groups[i], frame)) {
            return;
        }
    }
    while (((group = longest_idle(spawner, &idle)) != NULL) &&
           (idle > IDLE_PROCESSES_MAX)) {
        cts_group_kill(group, false);
    }
    group = cts_group_start(frame, &spawner->link, spawner->program);
    if (cts_group_is_over(group)) {
        cts_group_free(group);
    } else {
        *CTS_APPEND(spawner->groups, spawner->group_count) = group;
    }
}

static void handle_frame(spawner_t *spawner, const cts_frame_t *frame)
{
    if (frame->type == CTS_FRAME_START) {
        start_job(spawner, frame);
        return;
    }
    for (size_t i = 0; i < spawner->group_count; ++i) {
        if (cts_group_job(spawner->groups[i]) == frame->job) {
            cts_group_deliver(spawner->groups[i], frame);
        }
    }
}

static void reap(spawner_t *spawner)
{
    int wait_status;
    pid_t pid;

    while ((pid = waitpid(-1, &wait_status, WNOHANG)) > 0) {
        for (size_t i = 0; i < spawner->group_count; ++i) {
            cts_group_reaped(spawner->groups[i], pid, wait_status);
        }
    }
    for (size_t i = spawner->group_count; i-- > 0;) {
        if (cts_group_is_over(spawner->groups[i])) {
            cts_group_free(spawner->groups[i]);
            spawner->groups[i] = spawner->groups[--spawner->group_count];
        }
    }
}

static void serve(spawner_t *spawner)
{
    struct pollfd *fds = NULL;
    size_t count       = 0;
    struct signalfd_siginfo news;
    cts_frame_t *frame;

    *CTS_APPEND(fds, count) = (struct pollfd){spawner->signals, POLLIN, 0};
    *CTS_APPEND(fds, count) = (struct pollfd){
            spawner->link.fd, cts_link_events(&spawner->link), 0};
    for (size_t i = 0; i < spawner->group_count; ++i) {
        cts_group_watch(spawner->groups[i], &fds, &count);
    }
    poll(fds, count,
         (spawner->group_count > 0) ? (int)(CTS_WEIGH_SECONDS * 1000) : -1);
    free(fds);

    for (size_t i = 0; i < spawner->group_count; ++i) {
        cts_group_pump(spawner->groups[i]);
        cts_group_weigh(spawner->groups[i]);
    }
    while (read(spawner->signals, &news, sizeof(news)) > 0) {
        spawner->link.closed |= news.ssi_signo != SIGCHLD;
        reap(spawner);
    }
    cts_link_pump(&spawner->link);
    while ((frame = cts_link_receive(&spawner->link)) != NULL) {
        handle_frame(spawner, frame);
        free(frame);
    }
}

/* If memory runs out after all, the kernel then picks a rank before any other
 * program. The ranks inherit the score, and are larger than the spawner. */
static void raise_oom_score(void)
{
    FILE *score = fopen("/proc/self/oom_score_adj", "we");

    if (score != NULL) {
        fputs("900", score);
        fclose(score);
    }
}

static _Noreturn void spawner_main(int fd, const cts_program_t *program)
{
    spawner_t spawner = {.link.fd = fd, .program = program};
    struct rlimit files;
    sigset_t watched;
    double deadline;

    /* Outside the runner's group, it survives Ctrl-C and cleans up. */
    setpgid(0, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);

    raise_oom_score();
    program->preload();

    sigemptyset(&watched);
    sigaddset(&watched, SIGCHLD);
    sigaddset(&watched, SIGINT);
    sigaddset(&watched, SIGTERM);
    sigaddset(&watched, SIGHUP);
    sigprocmask(SIG_BLOCK, &watched, NULL);
    spawner.signals = signalfd(-1, &watched, SFD_NONBLOCK);

    while (!spawner.link.closed) {
        serve(&spawner);
    }

    for (size_t i = 0; i < spawner.group_count; ++i) {
        cts_group_kill(spawner.groups[i], true);
    }
    deadline = cts_now() + EXIT_SECONDS;
    while ((spawner.group_count > 0) && (cts_now() < deadline)) {
        usleep(1000);
        reap(&spawner);
    }
    _exit(EXIT_SUCCESS);
}

int cts_spawner_start(const cts_program_t *program, pid_t *pid)
{
    int ends[2];

    fflush(NULL);
    /* An inherited SIG_IGN would throw the ranks' exit statuses away. */
    signal(SIGCHLD, SIG_DFL);
    if ((socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) ||
        ((*pid = fork()) < 0)) {
        cts_die("cannot start the spawner: %m");
    }
    if (*pid == 0) {
        close(ends[0]);
        spawner_main(ends[1], program);
    }
    close(ends[1]);
    return ends[0];
}
