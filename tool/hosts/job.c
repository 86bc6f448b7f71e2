#include "hosts/job.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

/* How many other ranks a timeout names. */
#define RANKS_SHOWN 4

#define TERMINATE(_array) ((_array)[sizeof(_array) - 1] = '\0')

cts_job_t *cts_job_create(unsigned ranks, unsigned per_process)
{
    cts_job_t *job = cts_alloc(sizeof(*job));

    job->ranks         = ranks;
    job->per_process   = per_process;
    job->process_count = cts_process_count(ranks, per_process);
    job->processes = cts_alloc(job->process_count * sizeof(*job->processes));
    job->states    = cts_alloc(ranks * sizeof(*job->states));
    for (unsigned rank = 0; rank < ranks; ++rank) {
        job->states[rank].rank = rank;
    }
    return job;
}

void cts_job_free(cts_job_t *job)
{
    for (size_t i = 0; i < job->record_count; ++i) {
        free(job->records[i]);
    }
    free(job->records);
    free(job->findings);
    free(job->log);
    free(job->states);
    free(job->processes);
    free(job->parts);
    free(job->task);
    free(job);
}

/* A faulty transport may have overwritten any of the rank's memory. */
static void terminate_state(cts_rank_state_t *state)
{
    TERMINATE(state->phase);
    TERMINATE(state->rule);
    TERMINATE(state->file);
    TERMINATE(state->context);
    TERMINATE(state->facts);
}

cts_finding_t *cts_job_add_finding(cts_job_t *job, cts_status_t status,
                                   const char *id, unsigned rank,
                                   const char *format, ...)
{
    cts_finding_t *finding = CTS_APPEND(job->findings, job->finding_count);
    va_list args;

    finding->status    = status;
    finding->ends_case = true;
    finding->state     = job->states[rank];
    CTS_COPY(finding->id, id);
    va_start(args, format);
    vsnprintf(finding->message, sizeof(finding->message), format, args);
    va_end(args);
    return finding;
}

static void take_log(cts_job_t *job, const char *text, size_t length)
{
    size_t taken = CTS_MIN(length, CTS_LOG_MAX);
    size_t kept  = CTS_MIN(job->log_length, CTS_LOG_MAX - taken);

    if (job->echo_log) {
        char *printable = cts_printable(text, length);

        fputs(printable, stderr);
        free(printable);
    }
    if (job->log == NULL) {
        job->log = cts_alloc(CTS_LOG_MAX);
    }
    memmove(job->log, job->log + job->log_length - kept, kept);
    memcpy(job->log + kept, text + length - taken, taken);
    job->log_length = kept + taken;
}

static bool take_finding(cts_job_t *job, const cts_frame_t *frame)
{
    cts_finding_t *finding;

    /* Once a finding has ended the job, what the peers report is only a
     * consequence of it. */
    if ((job->ended != 0) || (frame->length != sizeof(*finding))) {
        return false;
    }
    finding = CTS_APPEND(job->findings, job->finding_count);
    memcpy(finding, frame->data, sizeof(*finding));
    terminate_state(&finding->state);
    TERMINATE(finding->id);
    TERMINATE(finding->message);
    if ((unsigned)finding->status >= CTS_STATUS_LAST) {
        finding->status = CTS_CRASH;
    }
    return finding->ends_case;
}

static void add_death(cts_job_t *job, unsigned rank, int wait_status)
{
    cts_finding_t *finding;

    if (WIFSIGNALED(wait_status)) {
        int number = WTERMSIG(wait_status);

        finding = cts_job_add_finding(job, CTS_CRASH, "signal", rank,
                                      "died of signal %d (%s)", number,
                                      strsignal(number));
        cts_facts_set(finding->state.facts, "signal", cts_signal_name(number));
    } else if ((job->wrap != NULL) &&
               (strcmp(job->states[rank].phase, "start") == 0) &&
               (job->states[rank].file[0] == '\0')) {
        cts_job_add_finding(job, CTS_BROKEN, "wrap-failed", rank,
                            "the command of --wrap exited with status %d "
                            "before it had started the rank",
                            WEXITSTATUS(wait_status));
    } else {
        finding = cts_job_add_finding(job, CTS_CRASH, "exit", rank,
                                      "exited with status %d",
                                      WEXITSTATUS(wait_status));
        snprintf(finding->state.facts, CTS_FACTS_MAX, "status=%d",
                 WEXITSTATUS(wait_status));
    }
}

static bool take_exit(cts_job_t *job, cts_job_process_t *process,
                      const cts_frame_t *frame)
{
    const cts_death_t *death = (const cts_death_t *)frame->data;
    unsigned first           = frame->from;
    size_t count;

    if (frame->length < sizeof(*death)) {
        return false;
    }
    count = (frame->length - sizeof(*death)) / sizeof(cts_rank_state_t);
    for (unsigned i = 0; (i < count) && (first + i < job->ranks); ++i) {
        job->states[first + i]      = death->states[i];
        job->states[first + i].rank = first + i;
        terminate_state(&job->states[first + i]);
    }

    process->exited   = true;
    job->earlier_jobs = death->earlier_jobs;
    if (death->killed || process->leaving ||
        (process->done && (death->wait_status == 0))) {
        return false;
    }

    add_death(job, first, death->wait_status);
    return true;
}

bool cts_job_take(cts_job_t *job, const cts_frame_t *frame)
{
    cts_job_process_t *process =
            &job->processes[frame->from / job->per_process];

    switch (frame->type) {
    case CTS_FRAME_FINDING:
        return take_finding(job, frame);
    case CTS_FRAME_EXIT:
        return take_exit(job, process, frame);
    case CTS_FRAME_RECORD:
        *CTS_APPEND(job->records, job->record_count) =
                cts_frame_copy(frame, frame->data);
        return false;
    case CTS_FRAME_LOG:
        take_log(job, (const char *)frame->data, frame->length);
        return false;
    default:
        process->done |= frame->type == CTS_FRAME_DONE;
        process->leaving |= frame->type == CTS_FRAME_LEAVE;
        return false;
    }
}

bool cts_job_is_over(const cts_job_t *job)
{
    for (unsigned p = 0; p < job->process_count; ++p) {
        if (!job->processes[p].exited) {
            return false;
        }
    }
    return true;
}

static bool was_running(const cts_job_t *job, unsigned rank)
{
    const cts_job_process_t *process = &job->processes[rank / job->per_process];

    return !process->done && !process->leaving;
}

/* The rank that hangs is one that does not merely wait for another. */
static unsigned hanging_rank(const cts_job_t *job)
{
    for (unsigned rank = 0; rank < job->ranks; ++rank) {
        if (was_running(job, rank) && !job->states[rank].waits_for_peer) {
            return rank;
        }
    }
    return 0;
}

static void add_timeout(cts_job_t *job)
{
    unsigned hanging = hanging_rank(job);
    unsigned shown   = 0;
    char *others;
    size_t size;
    FILE *text = open_memstream(&others, &size);

    for (unsigned rank = 0; (rank < job->ranks) && (shown < RANKS_SHOWN);
         ++rank) {
        const cts_rank_state_t *state = &job->states[rank];

        if ((rank != hanging) && was_running(job, rank)) {
            fprintf(text, "; rank %u %s in phase %s at %s:%d", rank,
                    state->waits_for_peer ? "waits for a peer" : "is",
                    state->phase, state->file, state->line);
            ++shown;
        }
    }
    fclose(text);
    cts_job_add_finding(job, CTS_TIMEOUT, "case-timeout", hanging,
                        "still running after %g s%s", job->timeout, others);
    free(others);
}

void cts_job_conclude(cts_job_t *job)
{
    if (job->timed_out) {
        add_timeout(job);
    }
    job->seconds = cts_now() - job->started;
}
