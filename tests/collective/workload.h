/* What the collective cases share: their descriptor, and seeded collectives. */
#ifndef CTS_TESTS_WORKLOAD_H
#define CTS_TESTS_WORKLOAD_H

#include <uct-cts/collective.h>

/* The team makes its own ifaces and endpoints. */
#define WORKLOAD_CASE(_body, ...) \
    CTS_CASE(_body, .params = CTS_PROTOCOLS, .setup = CTS_SETUP_NOTHING, \
             __VA_ARGS__)

#define ROUND_COLLS_MAX 12

/* Groups of collectives that are issued together, round after round. */
typedef struct rounds {
    unsigned rounds;
    unsigned groups;
    unsigned group_size;
    size_t bytes;     /* The most in any buffer */
    bool nonblocking; /* Issue every group before waiting for any */
    bool lazy;        /* Issue while the team is still connecting */
    const cts_collective_t *collectives; /* Default: each in turn */
} rounds_t;

/* The count for which the collective's largest buffer has about these bytes. */
size_t count_for(const cts_t *t, const cts_coll_params_t *params, size_t bytes);

/* A team with room for that many collectives of at most these bytes. */
cts_team_t *open_team(cts_t *t, unsigned colls, size_t bytes, bool lazy);

/* Connects, allocates once, runs and validates each round, and tears down. */
void run_rounds(cts_t *t, const rounds_t *plan, uint64_t seed);

#endif
