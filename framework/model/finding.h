/*
 * A finding is one broken check, with the state that its rank was in. Both are
 * plain data, which ranks send and the runner judges.
 */
#ifndef CTS_MODEL_FINDING_H
#define CTS_MODEL_FINDING_H

#include "util/util.h"

#include <uct-cts/check.h>

CTS_EXPORT_BEGIN

#define CTS_RULE_ID_MAX    32
#define CTS_FINDING_ID_MAX 48
#define CTS_FACTS_MAX      256
#define CTS_MESSAGE_MAX    640

/* Starts a line of a rank's output that holds a frame of its stack. The rank,
 * the offset in hexadecimal, the function or "?", and the file follow. */
#define CTS_STACK_MARK "uct-cts frame: "

/* What a rank is doing. It lies in the job's shared memory, so that the spawner
 * can read it after the rank has hung or been killed. */
typedef struct cts_rank_state {
    _Alignas(8) uint32_t rank;
    int32_t line;
    bool waits_for_peer;
    char phase[16];
    char rule[CTS_RULE_ID_MAX];
    char file[96];
    char context[160];
    char facts[CTS_FACTS_MAX]; /* KEY=VALUE, separated by spaces */
} cts_rank_state_t;

typedef struct cts_finding {
    cts_status_t status;
    bool ends_case;
    bool shm_was_full;      /* /dev/shm, when the rank crashed */
    cts_rank_state_t state; /* Its rule is the broken one */
    char id[CTS_FINDING_ID_MAX];
    char message[CTS_MESSAGE_MAX];
} cts_finding_t;

/* Adds a fact to a list of them, in place of an earlier one with that key.
 * Spaces and commas in the value become underscores. Safe in a signal handler.
 */
void cts_facts_set(char facts[CTS_FACTS_MAX], const char *key,
                   const char *value);

/* Whether each of the globs or bounds matches one of the facts. */
bool cts_facts_match(const char *globs, const char *facts);

CTS_EXPORT_END
#endif
