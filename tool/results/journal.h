/*
 * Results go to a journal as they come, a line each, so that a run that was
 * killed can go on. results.json is streamed from it at the end.
 */
#ifndef CTS_JOURNAL_H
#define CTS_JOURNAL_H

#include "results/results.h"

typedef struct cts_journal cts_journal_t;

/* Creates the folder and clears it of an earlier run. `head` has the members of
 * results.json that precede the cases. All of these functions die if they
 * cannot write. */
cts_journal_t *cts_journal_create(const char *folder, json_t *head);

/* Opens the journal of an earlier run, and changes nothing yet. */
cts_journal_t *cts_journal_reopen(const char *folder);

/* Borrowed. What is set in it before the end goes into results.json. */
json_t *cts_journal_head(const cts_journal_t *journal);

typedef struct cts_replay {
    /* Gives the index to keep the result at, or SIZE_MAX to drop it. */
    size_t (*on_result)(void *arg, cts_result_t *result);

    /* A case that had begun and has no result. `cut_off` tells a kill or a
     * reboot from an orderly stop. It may add a result. */
    void (*on_unfinished)(void *arg, size_t index, bool cut_off);
    void *arg;
} cts_replay_t;

/* Goes through a reopened journal, and makes it ready for more. */
void cts_journal_replay(cts_journal_t *journal, const cts_replay_t *replay);

/* Records that a case begins. If it is `risky`, meaning that it may take the
 * host down, the journal is on the disk when this returns. */
void cts_journal_begin(cts_journal_t *journal, size_t index, bool risky);

/* results.json lists the cases by this index. */
void cts_journal_add(cts_journal_t *journal, size_t index,
                     const cts_result_t *result);

/* Writes results.json, and frees the journal. */
void cts_journal_finish(cts_journal_t *journal, bool complete);

#endif
