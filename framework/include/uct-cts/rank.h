/*
 * What a body asks about its rank and instance, and how ranks talk to each
 * other out of band (OOB), without UCX.
 */
#ifndef UCT_CTS_RANK_H
#define UCT_CTS_RANK_H

#include <uct-cts/case.h>

CTS_EXPORT_BEGIN

const cts_instance_t *cts_instance(const cts_t *t);
const cts_resource_t *cts_resource(const cts_t *t);
cts_op_t cts_op(const cts_t *t);
bool cts_param_is(const cts_t *t, const char *word);
uint64_t cts_seed(const cts_t *t); /* The same on all ranks */

/* For a case with `.trials`. Any rank adds the name of one, which is a word.
 * The second gives the name of the one that is running. */
void cts_trial_add(cts_t *t, const char *format, ...) CTS_PRINTF(2, 3);
const char *cts_trial(const cts_t *t);

unsigned cts_rank(const cts_t *t);
unsigned cts_ranks(const cts_t *t);
bool cts_is(const cts_t *t, cts_role_t role);

/* The target, for an initiator; rank 0, for the target. */
unsigned cts_peer(const cts_t *t);

/* The rank's entity, and its endpoint to cts_peer(). Each is NULL if the case's
 * set-up made none. */
cts_entity_t *cts_entity(const cts_t *t);
uct_ep_h cts_ep(const cts_t *t);

/* Connects the entity to the peer's in the instance's mode; both ranks call it.
 * The connection may still be forming. The first endpoint of the rank's own
 * entity to that peer becomes cts_ep(). */
uct_ep_h cts_connect(cts_t *t, cts_entity_t *entity, unsigned peer);

/* All ranks call a barrier. Here and below, a wait progresses, and an idle one
 * makes no UCT call. */
void cts_barrier(cts_t *t);
void cts_barrier_idle(cts_t *t);

/* OOB messages from one rank to another arrive in order. Sending does not wait
 * for the peer. */
#define CTS_OOB_MAX (60 * CTS_KIB)
void cts_oob_send(cts_t *t, unsigned rank, const void *data, size_t length);
void cts_oob_recv(cts_t *t, unsigned rank, void *data, size_t length);
void cts_oob_recv_idle(cts_t *t, unsigned rank, void *data, size_t length);

/* Copies the data of the target, or of rank 0, to the other ranks. All call it.
 */
void cts_bcast(cts_t *t, cts_role_t from, void *data, size_t length);

#ifndef CTS_FRAMEWORK
#define cts_connect(...)       CTS_AT(cts_connect(__VA_ARGS__))
#define cts_barrier(...)       CTS_AT(cts_barrier(__VA_ARGS__))
#define cts_barrier_idle(...)  CTS_AT(cts_barrier_idle(__VA_ARGS__))
#define cts_oob_recv(...)      CTS_AT(cts_oob_recv(__VA_ARGS__))
#define cts_oob_recv_idle(...) CTS_AT(cts_oob_recv_idle(__VA_ARGS__))
#define cts_bcast(...)         CTS_AT(cts_bcast(__VA_ARGS__))
#endif

CTS_EXPORT_END
#endif
