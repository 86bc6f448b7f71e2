/*
 * A pair is two ranks' entities, joined by an endpoint. It is for cases about
 * set-up, which only need to show that the endpoint works: by a ping, which is
 * one small bare call, or by one checked transfer of each operation.
 */
#ifndef UCT_CTS_PAIR_H
#define UCT_CTS_PAIR_H

#include <uct-cts/steps.h>

CTS_EXPORT_BEGIN

/* How many pings may be on their way at a time. */
#define CTS_PING_WINDOW 1024

/* A case may copy it, and put another endpoint of the entity in `ep`. */
typedef struct cts_pair {
    cts_t *t;
    cts_entity_t *entity;
    bool sends;
    bool receives;
    unsigned peer;
    uct_ep_h ep; /* The receiver has one only if its mode needs that */

    cts_op_t op; /* Of pings: an active message if possible, else a put */
    uint8_t id;
    cts_inbox_t *inbox;
    cts_region_t *region;
    cts_buffer_t *source;
} cts_pair_t;

/* A pair without an endpoint yet. Both ranks call this and each function below
 * that does not name one side, each with its own entity; they may be one rank.
 */
cts_pair_t cts_pair_prepare(cts_t *t, cts_entity_t *entity, unsigned from,
                            unsigned to);

/* Gives it a new endpoint in the instance's mode, which may still be forming.
 */
void cts_pair_connect(cts_pair_t *pair);

/* Both of the above, from rank 0 to the target. */
cts_pair_t cts_pair_open(cts_t *t, cts_entity_t *entity);

/* Flushes and destroys the endpoint, so that neither side sees a failure. */
void cts_pair_disconnect(cts_pair_t *pair);

/* A barrier for the two ranks. */
void cts_pair_barrier(const cts_pair_t *pair);

/* The sender's one attempt at a small ping, false for NO_RESOURCE; and
 * attempts until it is accepted. Neither takes a lock. */
bool cts_ping_try_send(const cts_pair_t *pair, uint64_t number);
void cts_ping_send(const cts_pair_t *pair, uint64_t number);

/* The receiver claims that ping if it has come, or waits for it. */
bool cts_ping_try_recv(const cts_pair_t *pair, uint64_t number);
void cts_ping_recv(const cts_pair_t *pair, uint64_t number);

/* Sends, flushes and awaits one ping. */
void cts_ping(const cts_pair_t *pair, uint64_t number);

/* One checked transfer of each usable operation of the mask. */
void cts_pair_check(const cts_pair_t *pair, uint64_t ops);

/* Puts and gets of each form between two buffers of host memory, equally long,
 * that the case has got by itself: the sender's and the receiver's. Only
 * `data`, `length` and `memh` are read. */
void cts_pair_check_memory(const cts_pair_t *pair, const cts_buffer_t *local,
                           const cts_buffer_t *remote);

#ifndef CTS_FRAMEWORK
#define cts_pair_prepare(...)      CTS_AT(cts_pair_prepare(__VA_ARGS__))
#define cts_pair_connect(...)      CTS_AT(cts_pair_connect(__VA_ARGS__))
#define cts_pair_open(...)         CTS_AT(cts_pair_open(__VA_ARGS__))
#define cts_pair_disconnect(...)   CTS_AT(cts_pair_disconnect(__VA_ARGS__))
#define cts_ping_send(...)         CTS_AT(cts_ping_send(__VA_ARGS__))
#define cts_ping_recv(...)         CTS_AT(cts_ping_recv(__VA_ARGS__))
#define cts_ping(...)              CTS_AT(cts_ping(__VA_ARGS__))
#define cts_pair_check(...)        CTS_AT(cts_pair_check(__VA_ARGS__))
#define cts_pair_check_memory(...) CTS_AT(cts_pair_check_memory(__VA_ARGS__))
#endif

CTS_EXPORT_END
#endif
