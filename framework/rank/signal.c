/*
 * Turns a fatal signal into a finding. The rank may have died inside malloc()
 * or stdio, so the handler uses neither.
 */
#include "rank/rank.h"
#include "util/room.h"

#include <execinfo.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

/* Ranks whose allocations have just failed give a part of the room back. */
#define FULL_SHM_ROOM (32 * CTS_MIB)

static const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGSYS, SIGABRT};
static char messages[NSIG][64];

/* Gives the address at which the thread was stopped. A call through NULL has
 * left nothing to unwind there, so the context is moved back to the caller. */
static const void *rewind_null_call(ucontext_t *context, bool *was_null)
{
#if defined(__x86_64__)
    greg_t *registers = context->uc_mcontext.gregs;

    *was_null = registers[REG_RIP] == 0;
    if (*was_null) {
        registers[REG_RIP] = *(greg_t *)registers[REG_RSP] - 1;
        registers[REG_RSP] += sizeof(greg_t);
    }
    return (void *)registers[REG_RIP];
#elif defined(__aarch64__)
    mcontext_t *machine = &context->uc_mcontext;

    *was_null = machine->pc == 0;
    if (*was_null) {
        machine->pc = machine->regs[30] - 4;
    }
    return (void *)machine->pc;
#else
    *was_null = false;
    return NULL;
#endif
}

static void on_stack_request(int number, siginfo_t *info, void *context)
{
    bool was_null;

    cts_stack_write(cts_finding_here(CTS_PASS, NULL, NULL).state.rank,
                    rewind_null_call(context, &was_null), NULL);
    cts_process_await_kill();
}

static void on_fatal_signal(int number, siginfo_t *info, void *context)
{
    cts_finding_t finding = cts_finding_here(CTS_CRASH, NULL, CTS_ID("signal"));
    bool was_null;

    finding.shm_was_full = cts_shm_room() < FULL_SHM_ROOM;
    cts_facts_set(finding.state.facts, "signal", cts_signal_name(number));
    cts_stack_write(finding.state.rank, rewind_null_call(context, &was_null),
                    finding.state.facts);
    if (was_null) {
        cts_facts_set(finding.state.facts, "frame", "NULL");
    }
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
    struct sigaction action = {.sa_sigaction = on_fatal_signal,
                               .sa_flags     = SA_SIGINFO | SA_RESETHAND};

    if (messages[SIGSEGV][0] == '\0') {
        cts_prepare_signals();
    }
    for (size_t i = 0; i < CTS_COUNT(fatal); ++i) {
        sigaction(fatal[i], &action, NULL);
    }
    action.sa_sigaction = on_stack_request;
    sigaction(CTS_STACK_SIGNAL, &action, NULL);
}
