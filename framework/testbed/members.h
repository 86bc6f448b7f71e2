/* What a group is inside. start.c starts its processes, and group.c serves
 * them. */
#ifndef CTS_MEMBERS_H
#define CTS_MEMBERS_H

#include "testbed/group.h"

typedef struct member {
    pid_t pid; /* 0 once reaped, and on other hosts */
    bool killed;
    bool wrapped;
    bool done; /* It has run its task to the end */
    int sender;
    cts_frame_t **backlog; /* What did not fit into its socket */
    size_t backlog_count;
} member_t;

struct cts_group {
    uint32_t job;
    cts_start_t start;
    cts_link_t *link;
    cts_job_shm_t *shm;
    size_t shm_size;
    int uplink;
    int log;
    size_t logged;
    double weighed;  /* When the memory of its processes was last looked at */
    bool has_failed; /* To start */
    bool may_stay;   /* Nothing has happened that would spoil another job */
    bool is_idle;    /* The runner has been told that the job is over */
    unsigned earlier_jobs;
    unsigned processes;
    member_t members[];
};

void cts_group_report(cts_group_t *group, const cts_finding_t *finding);
void cts_group_report_exit(cts_group_t *group, unsigned process,
                           int wait_status);

/* Sends to the process, now or when its socket has room. */
void cts_member_post(member_t *member, const cts_frame_t *frame);

#endif
