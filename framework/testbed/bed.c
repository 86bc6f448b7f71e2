#include "testbed/bed.h"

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

static cts_board_t *board;
static unsigned process_index;
static cts_place_t outside_job;

static __thread cts_place_t *focus;
static __thread const char *focus_file;

const cts_board_t *cts_bed_board(void)
{
    return board;
}

unsigned cts_bed_process(void)
{
    return process_index;
}

void cts_bed_focus(unsigned rank)
{
    focus      = &board->places[rank];
    focus_file = NULL;
}

cts_place_t *cts_bed_place(void)
{
    if (focus != NULL) {
        return focus;
    }
    /* Threads of UCX and of cases speak for the process's first rank. */
    return (board == NULL) ?
                   &outside_job :
                   &board->places[(size_t)process_index * board->per_process];
}

void cts_at(const char *file, int line)
{
    cts_place_t *place = cts_bed_place();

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
    cts_place_t *place = cts_bed_place();
    va_list args;

    va_start(args, format);
    vsnprintf(place->context, sizeof(place->context), format, args);
    va_end(args);
}

void cts_context_clear(void)
{
    cts_bed_place()->context[0] = '\0';
}

void cts_blame(const char *rule)
{
    CTS_COPY(cts_bed_place()->rule, rule);
}

void cts_bed_report(cts_frame_type_t type, const void *data, size_t length)
{
    cts_frame_t header = {
            .type = type, .length = length, .from = cts_bed_place()->rank};
    struct iovec parts[]  = {{&header, sizeof(header)}, {(void *)data, length}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = CTS_COUNT(parts)};

    if (TEMP_FAILURE_RETRY(sendmsg(board->uplink, &message, MSG_NOSIGNAL)) <
        0) {
        perror("the control channel is gone");
        _exit(EXIT_FAILURE);
    }
}

void cts_bed_finish(void)
{
    fflush(stdout);
    cts_bed_report(CTS_FRAME_DONE, NULL, 0);
    _exit(EXIT_SUCCESS);
}

void cts_bed_park(void)
{
    for (;;) {
        cts_mail_pause(1.0);
    }
}

static void report_finding(cts_status_t status, bool ends_case,
                           const char *rule, const char *format, va_list args)
{
    cts_finding_t finding = {.status    = status,
                             .ends_case = ends_case,
                             .place     = *cts_bed_place()};

    if (rule != NULL) {
        CTS_COPY(finding.place.rule, rule);
    }
    vsnprintf(finding.message, sizeof(finding.message), format, args);
    if (board == NULL) {
        cts_die("%s", finding.message);
    }
    cts_bed_report(CTS_FRAME_FINDING, &finding, sizeof(finding));
}

void cts_end(cts_status_t status, const char *rule, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    report_finding(status, true, rule, format, args);
    va_end(args);
    cts_bed_park();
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

void cts_bed_take_signals(void)
{
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGILL,
                                SIGFPE,  SIGSYS, SIGABRT};
    struct sigaction action  = {.sa_handler = on_fatal_signal,
                                .sa_flags   = SA_RESETHAND};

    for (size_t i = 0; i < CTS_COUNT(fatal); ++i) {
        sigaction(fatal[i], &action, NULL);
    }
}

void cts_bed_enter(int board_fd, unsigned process, const cts_program_t *program)
{
    struct stat file;

    if (fstat(board_fd, &file) != 0) {
        cts_die("only the runner can start a rank: %m");
    }
    board = mmap(NULL, file.st_size, PROT_READ | PROT_WRITE, MAP_SHARED,
                 board_fd, 0);
    if (board == MAP_FAILED) {
        cts_die("only the runner can start a rank: %m");
    }
    close(board_fd);
    process_index = process;

    /* The pauses of a wait are shorter than the default slack of 50 us. */
    prctl(PR_SET_TIMERSLACK, 1000);
    setvbuf(stdout, NULL, _IOLBF, 0);
    cts_bed_take_signals();

    program->run(&board->places[board->ranks]);
    cts_bed_finish();
}
