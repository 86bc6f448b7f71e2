/*
 * Turns a fatal signal into a finding. The rank may have died inside malloc()
 * or stdio, so the handler uses neither.
 */
#include "rank/rank.h"

#include <execinfo.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGSYS, SIGABRT};
static char messages[NSIG][64];

static void on_fatal_signal(int number)
{
    cts_finding_t finding = cts_finding_here(CTS_CRASH, NULL, CTS_ID("signal"));
    void *frames[32];

    backtrace_symbols_fd(frames, backtrace(frames, CTS_COUNT(frames)),
                         STDERR_FILENO);
    cts_facts_set(finding.state.facts, "signal", cts_signal_name(number));
    CTS_COPY(finding.message, messages[number]);
    cts_process_report(CTS_FRAME_FINDING, finding.state.rank, &finding,
                       sizeof(finding));
    cts_process_await_kill();
}

void cts_prepare_signals(void)
{
    void *frame;

    /* The first call loads libgcc, which allocates. */
    backtrace(&frame, 1);
    for (size_t i = 0; i < CTS_COUNT(fatal); ++i) {
        snprintf(messages[fatal[i]], sizeof(*messages),
                 "died of signal %d (%s)", fatal[i], strsignal(fatal[i]));
    }
}

void cts_take_signals(void)
{
    /* A second fault, inside the handler, takes the default action. */
    struct sigaction action = {.sa_handler = on_fatal_signal,
                               .sa_flags   = SA_RESETHAND};

    if (messages[SIGSEGV][0] == '\0') {
        cts_prepare_signals();
    }
    for (size_t i = 0; i < CTS_COUNT(fatal); ++i) {
        sigaction(fatal[i], &action, NULL);
    }
}
