/* Another process pesters each rank with signals, whatever UCX is doing. */
#include <errno.h>
#include <uct-cts/scenario.h>

#include <dirent.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define RUNS 3

/* Sleeps, and gives whether the rank still holds its end of the pipe. */
static bool goes_on(int fd, uint64_t microseconds)
{
    return ppoll(&(struct pollfd){fd, POLLIN}, 1,
                 &(struct timespec){0, (long)microseconds * 1000}, NULL) == 0;
}

static void signal_each_thread(pid_t rank, int fd, uint64_t *random)
{
    char path[32];
    DIR *threads;

    snprintf(path, sizeof(path), "/proc/%d/task", rank);
    threads = opendir(path);
    for (struct dirent *thread;
         (threads != NULL) && ((thread = readdir(threads)) != NULL);) {
        syscall(SYS_tgkill, rank, strtol(thread->d_name, NULL, 10), SIGUSR1);
    }
    if (threads != NULL) {
        closedir(threads);
    }
}

static void stop_and_continue(pid_t rank, int fd, uint64_t *random)
{
    kill(rank, SIGSTOP);
    goes_on(fd, cts_random_in(random, 0, 1000));
    kill(rank, SIGCONT);
    goes_on(fd, 300);
}

static void run_pestered(cts_t *t, void (*pester)(pid_t, int, uint64_t *))
{
    uint64_t random = cts_mix(cts_seed(t), cts_rank(t));
    pid_t rank = getpid(), child = -1;
    int ends[2];

    if ((pipe(ends) != 0) || ((child = fork()) < 0)) {
        cts_broken("cannot start a process: %m");
    }
    if (child == 0) {
        close(ends[1]);
        while (goes_on(ends[0], cts_random_in(&random, 20, 200))) {
            pester(rank, ends[0], &random);
        }
        _exit(0);
    }
    for (unsigned run = 0; run < RUNS; ++run) {
        cts_scenario_run(t, &(cts_scenario_t){.lists_resources = true});
    }
    close(ends[0]);
    close(ends[1]);
    TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
}

static void do_nothing(int signal)
{
}

static void signals(cts_t *t)
{
    /* Without SA_RESTART, so that system calls give EINTR. */
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = do_nothing}, NULL);
    run_pestered(t, signal_each_thread);
}

CTS_CASE_ON_BOTH(signals,
                 .about = "Handled signals rain on each thread, and all works.",
                 .rules = "HOST-09", CTS_SCENARIO(CTS_CONNECTS | CTS_FORKS),
                 .needs.also = "scenario");

static void stopped(cts_t *t)
{
    run_pestered(t, stop_and_continue);
}

CTS_CASE_ON_BOTH(stopped,
                 .about =
                         "The ranks are stopped and continued again and again, "
                         "and all works.",
                 .rules = "HOST-09", CTS_SCENARIO(CTS_CONNECTS | CTS_FORKS),
                 .needs.also = "scenario");
