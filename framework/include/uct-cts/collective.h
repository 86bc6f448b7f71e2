/*
 * Collectives, directly on UCT. Each function acts for all the ranks that the
 * body owns, and every rank makes the same calls in the same order.
 */
#ifndef UCT_CTS_COLLECTIVE_H
#define UCT_CTS_COLLECTIVE_H

#include <uct-cts/core.h>

CTS_EXPORT_BEGIN

typedef enum cts_collective {
    CTS_BROADCAST,
    CTS_REDUCE,
    CTS_ALL_GATHER,
    CTS_REDUCE_SCATTER,
    CTS_ALL_REDUCE,
    CTS_GATHER,
    CTS_SCATTER,
    CTS_ALL_TO_ALL,
    CTS_ALL_TO_ALL_V,
    CTS_SEND_RECV,
    CTS_COLLECTIVE_LAST
} cts_collective_t;

typedef enum cts_type {
    CTS_INT8,
    CTS_UINT8,
    CTS_INT32,
    CTS_UINT32,
    CTS_INT64,
    CTS_UINT64,
    CTS_HALF,
    CTS_BFLOAT16,
    CTS_FLOAT,
    CTS_DOUBLE,
    CTS_FP8_E4M3,
    CTS_FP8_E5M2,
    CTS_TYPE_LAST
} cts_type_t;

typedef enum cts_reduction {
    CTS_SUM,
    CTS_PRODUCT,
    CTS_MINIMUM,
    CTS_MAXIMUM,
    CTS_AVERAGE,
    CTS_REDUCTION_LAST
} cts_reduction_t;

const char *cts_collective_name(cts_collective_t collective);
const char *cts_type_name(cts_type_t type);
const char *cts_reduction_name(cts_reduction_t reduction);
size_t cts_type_size(cts_type_t type);
bool cts_collective_reduces(cts_collective_t collective);
bool cts_collective_has_root(cts_collective_t collective);

/* Whether its count is that of one rank's block of a larger buffer. */
bool cts_collective_has_blocks(cts_collective_t collective);

/* A workload's parameter says what carries its data. Such a case has
 * .params = CTS_PROTOCOLS and .needs.also = "protocol". */
#define CTS_PROTOCOLS "am put get"

cts_op_type_t cts_protocol(const cts_instance_t *instance);
const char *cts_carrier_unmet(const cts_instance_t *instance);

/* The same for a case with CTS_ALL_DEVICES, which needs at least two. */
const char *cts_devices_unmet(const cts_instance_t *instance);

typedef struct cts_coll_params {
    cts_collective_t collective;
    cts_type_t type;
    cts_reduction_t reduction;

    /* Elements: of the whole buffer for a broadcast, a reduce, an all-reduce
     * and a send; else of one rank's block. An all-to-all-v gives each pair of
     * ranks a seeded count from 0 to this. */
    size_t count;

    /* For a send, each rank's receiver is root + 1 ranks further on. */
    unsigned root;

    /* Ignored where the local and the remote kind of memory differ. */
    bool in_place;
    uint64_t seed; /* Of alignments and of uneven counts */
} cts_coll_params_t;

/* All ranks, connected, with memory for their collectives. */
typedef struct cts_team cts_team_t;

/* A collective and its buffers. It can be run any number of times. */
typedef struct cts_coll cts_coll_t;

typedef struct cts_team_params {
    cts_op_type_t protocol; /* Default: cts_protocol() */
    unsigned colls;         /* How many exist at a time; default 1 */
    size_t room;            /* The sum of their cts_coll_room() */

    /* Do not wait for the peers: connect while the first collectives run. The
     * case must not receive OOB messages before cts_team_is_connected(). */
    bool nonblocking;
} cts_team_params_t;

size_t cts_coll_room(const cts_coll_params_t *params, unsigned ranks);

/* Uses the entities and endpoints that the case's set-up made, and makes the
 * rest, which cts_team_close() destroys again. */
cts_team_t *cts_team_open(cts_t *t, const cts_team_params_t *params);
bool cts_team_is_connected(cts_team_t *team);
void cts_team_close(cts_team_t *team);

/* Frees all its collectives. */
void cts_team_clear(cts_team_t *team);

/* The phases of a collective: allocate, prepare, execute, validate. */
cts_coll_t *cts_coll_create(cts_team_t *team, const cts_coll_params_t *params);
void cts_coll_prepare(cts_coll_t *coll, uint64_t seed);
void cts_coll_start(cts_coll_t *coll);

/* Both drive every collective of the team that has been started. */
bool cts_coll_test(cts_coll_t *coll);
void cts_coll_wait(cts_coll_t *coll);

/* Checks the results, the inputs and the guards. */
void cts_coll_validate(cts_coll_t *coll);

/* All the phases of one collective, on a team that has no other. */
void cts_coll_run(cts_team_t *team, const cts_coll_params_t *params);

/* The buffers of a local rank, for a case that fills or reads them itself. The
 * result holds no handle and must not be freed. */
cts_buffer_t cts_coll_input(const cts_coll_t *coll, unsigned local);
cts_buffer_t cts_coll_output(const cts_coll_t *coll, unsigned local);

#ifndef CTS_FRAMEWORK
#define cts_team_open(...)     CTS_AT(cts_team_open(__VA_ARGS__))
#define cts_team_close(...)    CTS_AT(cts_team_close(__VA_ARGS__))
#define cts_coll_create(...)   CTS_AT(cts_coll_create(__VA_ARGS__))
#define cts_coll_prepare(...)  CTS_AT(cts_coll_prepare(__VA_ARGS__))
#define cts_coll_start(...)    CTS_AT(cts_coll_start(__VA_ARGS__))
#define cts_coll_wait(...)     CTS_AT(cts_coll_wait(__VA_ARGS__))
#define cts_coll_validate(...) CTS_AT(cts_coll_validate(__VA_ARGS__))
#define cts_coll_run(...)      CTS_AT(cts_coll_run(__VA_ARGS__))
#endif

CTS_EXPORT_END
#endif
