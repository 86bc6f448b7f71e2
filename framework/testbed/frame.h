/*
 * The messages between ranks, spawners and the runner, and the buffered stream
 * that carries them between a spawner and the runner.
 */
#ifndef CTS_FRAME_H
#define CTS_FRAME_H

#include "model/finding.h"

CTS_EXPORT_BEGIN

#define CTS_RANKS_MAX      1024
#define CTS_FRAME_MAX      (4 * CTS_MIB)
#define CTS_RANK_FRAME_MAX (60 * CTS_KIB) /* From a rank */
#define CTS_WRAP_MAX       512

typedef enum cts_frame_type {
    /* From the runner to a spawner. */
    CTS_FRAME_START, /* cts_start_t, then the task; empty to a warm process */
    CTS_FRAME_KILL,

    /* To a rank. */
    CTS_FRAME_OOB,
    CTS_FRAME_BARRIER,
    CTS_FRAME_GONE, /* The process of rank `from` has left and been reaped */

    /* From a rank, or about its process, to the runner. */
    CTS_FRAME_FINDING, /* cts_finding_t */
    CTS_FRAME_RECORD,
    CTS_FRAME_LOG,
    CTS_FRAME_DONE,
    CTS_FRAME_LEAVE,
    CTS_FRAME_EXIT, /* cts_death_t */

    /* From the agent of another host to the runner. */
    CTS_FRAME_RESOURCES,
    CTS_FRAME_FATAL, /* Why it cannot take part, in place of its resources */
    CTS_FRAME_HEARTBEAT
} cts_frame_type_t;

/* As the `from` of a CTS_FRAME_KILL: the ranks write their stacks first. */
#define CTS_KILL_AFTER_STACKS 1

typedef struct cts_frame {
    uint32_t type;
    uint32_t length;
    uint32_t job;
    uint16_t from; /* Ranks */
    uint16_t to;
    _Alignas(8) uint8_t data[];
} cts_frame_t;

typedef struct cts_start {
    uint32_t ranks;
    uint32_t per_process;
    int32_t wrapped_rank;  /* Started under the `wrap` command, or -1 */
    uint64_t memory_bound; /* For each process, in bytes; 0 for none */

    /* Unless this is 0, the processes stay after a job without a finding, and
     * may then run another that has the same number. */
    uint64_t warm_key;
    char wrap[CTS_WRAP_MAX];
    bool is_local[CTS_RANKS_MAX]; /* By process */
} cts_start_t;

typedef struct cts_death {
    int32_t wait_status;
    bool killed;           /* By the spawner, as opposed to dying on its own */
    uint32_t earlier_jobs; /* That the process had run */
    cts_rank_state_t states[];
} cts_death_t;

typedef struct cts_bytes {
    uint8_t *data;
    size_t start;
    size_t end;
    size_t capacity;
} cts_bytes_t;

/* Never blocks, so that neither end can stall the other. */
typedef struct cts_link {
    int fd;
    bool closed;
    cts_bytes_t in;
    cts_bytes_t out;
} cts_link_t;

unsigned cts_process_count(unsigned ranks, unsigned per_process);

/* A copy for free(). */
cts_frame_t *cts_frame_copy(const cts_frame_t *header, const void *data);

void cts_link_send(cts_link_t *link, const cts_frame_t *header,
                   const void *data);

/* The events to poll the link's descriptor for. */
short cts_link_events(const cts_link_t *link);

/* Moves what it can both ways. Sets `closed` at end of file or on an error. */
void cts_link_pump(cts_link_t *link);

/* The next whole frame, for free(), or NULL. One that is too long closes the
 * link. */
cts_frame_t *cts_link_receive(cts_link_t *link);

void cts_link_close(cts_link_t *link);

CTS_EXPORT_END
#endif
