#include "testbed/process.h"

#include <errno.h>
#include <execinfo.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* A fault that repeats on every operation must not flood the runner. */
#define MAX_RECORDED 32

static cts_job_shm_t *shm;
static unsigned process_index;
static cts_rank_state_t outside_job;

static __thread cts_rank_state_t *focus;
static __thread const char *focus_file;

const cts_job_shm_t *cts_process_shm(void)
{
    return shm;
}

unsigned cts_process_index(void)
{
    return process_index;
}

void cts_rank_select(unsigned rank)
{
    focus      = &shm->states[rank];
    focus_file = NULL;
}

cts_rank_state_t *cts_rank_state(void)
{
    if (focus != NULL) {
        return focus;
    }
    /* Threads of UCX and of cases speak for the process's first rank. */
    return (shm == NULL) ?
                   &outside_job :
                   &shm->states[(size_t)process_index * shm->per_process];
}

void cts_at(const char *file, int line)
{
    cts_rank_state_t *place = cts_rank_state();

    place->line = line;
    if ((file != focus_file) || (focus == NULL)) {
        focus_file = file;
        while (strncmp(file, "../", 3) == 0) {
            file += 3;
        }
        CTS_COPY(place->file, file);
    }
}

void cts_context(const char *format, ...)
{
    cts_rank_state_t *place = cts_rank_state();
    va_list args;

    va_start(args, format);
    vsnprintf(place->context, sizeof(place->context), format, args);
    va_end(args);
}

void cts_context_clear(void)
{
    cts_rank_state()->context[0] = '\0';
}

void cts_set_rule(const char *rule)
{
    CTS_COPY(cts_rank_state()->rule, rule);
}

void cts_process_report(cts_frame_type_t type, const void *data, size_t length)
{
    cts_frame_t header = {
            .type = type, .length = length, .from = cts_rank_state()->rank};
    struct iovec parts[]  = {{&header, sizeof(header)}, {(void *)data, length}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = CTS_COUNT(parts)};

    if (TEMP_FAILURE_RETRY(sendmsg(shm->uplink, &message, MSG_NOSIGNAL)) < 0) {
        perror("the control channel is gone");
        _exit(EXIT_FAILURE);
    }
}

void cts_process_finish(void)
{
    fflush(stdout);
    cts_process_report(CTS_FRAME_DONE, NULL, 0);
    _exit(EXIT_SUCCESS);
}

void cts_process_await_kill(void)
{
    for (;;) {
        cts_oob_sleep(1.0);
    }
}

static void report_finding(cts_status_t status, bool ends_case,
                           const char *rule, const char *format, va_list args)
{
    cts_finding_t finding = {.status    = status,
                             .ends_case = ends_case,
                             .state     = *cts_rank_state()};

    if (rule != NULL) {
        CTS_COPY(finding.state.rule, rule);
    }
    vsnprintf(finding.message, sizeof(finding.message), format, args);
    if (shm == NULL) {
        cts_die("%s", finding.message);
    }
    cts_process_report(CTS_FRAME_FINDING, &finding, sizeof(finding));
}

void cts_end(cts_status_t status, const char *rule, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    report_finding(status, true, rule, format, args);
    va_end(args);
    cts_process_await_kill();
}

bool cts_record(const char *rule, const char *format, ...)
{
    static atomic_uint recorded;
    va_list args;

    va_start(args, format);
    if (recorded++ < MAX_RECORDED) {
        report_finding(CTS_FAIL, false, rule, format, args);
        va_end(args);
        return false;
    }
    va_end(args);
    /* Dropping the rest could let known defects hide a new one. */
    cts_fail(rule, "more than %d findings on one process", MAX_RECORDED);
}

void cts_compare_numbers(const char *rule, const char *what, uint64_t found,
                         uint64_t expected)
{
    cts_check(rule, found == expected,
              "%s is %ju (0x%jx), expected %ju (0x%jx)", what, (uintmax_t)found,
              (uintmax_t)found, (uintmax_t)expected, (uintmax_t)expected);
}

static void on_fatal_signal(int number)
{
    void *frames[32];

    /* A second fault, inside this handler, takes the default action. */
    backtrace_symbols_fd(frames, backtrace(frames, CTS_COUNT(frames)),
                         STDERR_FILENO);
    cts_end(CTS_CRASH, NULL, "died of signal %d (%s)", number,
            strsignal(number));
}

void cts_take_signals(void)
{
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGILL,
                                SIGFPE,  SIGSYS, SIGABRT};
    struct sigaction action  = {.sa_handler = on_fatal_signal,
                                .sa_flags   = SA_RESETHAND};

    for (size_t i = 0; i < CTS_COUNT(fatal); ++i) {
        sigaction(fatal[i], &action, NULL);
    }
}

void cts_process_enter(int shm_fd, unsigned process,
                       const cts_program_t *program)
{
    struct stat file;

    if (fstat(shm_fd, &file) != 0) {
        cts_die("only the runner can start a rank: %m");
    }
    shm = mmap(NULL, file.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, shm_fd,
               0);
    if (shm == MAP_FAILED) {
        cts_die("only the runner can start a rank: %m");
    }
    close(shm_fd);
    process_index = process;

    /* The pauses of a wait are shorter than the default slack of 50 us. */
    prctl(PR_SET_TIMERSLACK, 1000);
    setvbuf(stdout, NULL, _IOLBF, 0);
    cts_take_signals();

    program->run(&shm->states[shm->ranks]);
    cts_process_finish();
}
