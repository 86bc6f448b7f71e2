/*
 * A job is one task run by a group of processes. This is the runner's record of
 * it: what to start, and what its ranks said or died of.
 */
#ifndef CTS_JOB_H
#define CTS_JOB_H

#include "model/resource.h"
#include "testbed/frame.h"

/* The end of the ranks' output is kept. */
#define CTS_LOG_MAX (32 * CTS_KIB)

typedef struct cts_job_process {
    unsigned host;
    const cts_library_t *library; /* Of that host; NULL in a run on one host */
    bool done;                    /* It ran its task to the end */
    bool leaving;
    bool exited;
} cts_job_process_t;

typedef struct cts_job {
    /* Set before it starts. */
    unsigned ranks;
    unsigned per_process;
    void *task; /* Freed with the job */
    size_t task_size;
    double timeout;      /* Seconds; 0 for none */
    size_t memory_bound; /* For each process; 0 for none */
    const char *wrap; /* A shell command that starts `wrapped_rank` as "$@" */
    unsigned wrapped_rank;
    uint64_t warm_key; /* See cts_start_t */
    bool echo_log;
    bool hides_limits; /* Its symptoms of a shortage say nothing of the host */
    void *arg;
    cts_job_process_t *processes;
    unsigned process_count;

    /* Optional, and freed with the job: for each process, the bytes that its
     * host gets in place of those at this offset of the task. */
    void *parts;
    size_t part_offset;
    size_t part_size;

    /* The outcome. It passed if there is no finding. */
    cts_finding_t *findings;
    size_t finding_count;
    cts_frame_t **records;
    size_t record_count;
    char *log;
    size_t log_length;
    double seconds;
    unsigned earlier_jobs; /* That its processes had run */
    bool was_suspended;    /* The runner stood still for a while as it ran */

    /* While it runs. */
    uint32_t id;
    double started;
    double ended; /* When its processes were told to die, or 0 */
    bool timed_out;
    cts_rank_state_t *states; /* By rank, as last seen */
} cts_job_t;

/* All its processes are on host 0 until the caller says otherwise. */
cts_job_t *cts_job_create(unsigned ranks, unsigned per_process);
void cts_job_free(cts_job_t *job);

/* Takes a frame from a rank or about one. True if the job must now end. */
bool cts_job_take(cts_job_t *job, const cts_frame_t *frame);

bool cts_job_is_over(const cts_job_t *job);

/* Adds a finding that only the runner can make, such as the death of a rank. */
cts_finding_t *cts_job_add_finding(cts_job_t *job, cts_status_t status,
                                   const char *id, unsigned rank,
                                   const char *format, ...) CTS_PRINTF(5, 6);

/* Sets the duration of a job that is over, and adds the finding for a
 * time-out. */
void cts_job_conclude(cts_job_t *job);

#endif
