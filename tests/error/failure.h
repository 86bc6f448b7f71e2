/*
 * What the cases about a dead peer share: an error handler that keeps a record
 * for each endpoint, and the ways to end a peer and to make an endpoint notice.
 */
#ifndef CTS_FAILURE_H
#define CTS_FAILURE_H

#include <uct-cts/core.h>

/* The rest of a descriptor. */
#define FAILURE_CASE(_each, _flags) \
    .each  = (_each) | CTS_EACH_FAILURE_VARIANT, \
    .flags = (_flags) | CTS_NEEDS_PEER, .prepare = failure_prepare, \
    .needs.iface = UCT_IFACE_FLAG_ERRHANDLE_PEER_FAILURE

/* What the handler was told about one endpoint. */
typedef struct failure {
    uct_ep_h ep;
    _Atomic unsigned calls;
    ucs_status_t status; /* Of the first call */
    bool outside_progress;
    cts_stream_t *purge; /* The handler purges this stream */
} failure_t;

/* Each sets the handler. Under the variant as_ucp, the first lets it run on any
 * thread. */
void failure_prepare(cts_t *t, cts_entity_params_t *params);
void failure_prepare_sync(cts_t *t, cts_entity_params_t *params);

/* A stream that has carried one operation, so that it is fully connected. */
cts_stream_t *failure_open_stream(cts_t *t, unsigned send_flags);

/* From now on the handler may be called for this endpoint. */
failure_t *failure_expect(uct_ep_h ep);

/* All call it. The rank is killed without another UCT call; in the others it
 * returns once that process is gone. */
void failure_kill(cts_t *t, unsigned rank);

/* Kills rank 1, and expects that the endpoint fails. */
failure_t *failure_kill_peer(cts_t *t, uct_ep_h ep);

/* cts_provoke_failure() for this endpoint. The stream may be NULL. */
void failure_provoke(cts_t *t, failure_t *failure, cts_stream_t *stream);

/* Progresses a little longer, and expects that there was only one call. */
void failure_expect_once(const failure_t *failure);

/* Discards the stream's endpoint as UCP does, and waits for an iface flush. */
void failure_clean_up(cts_t *t, cts_stream_t *stream);

#endif
