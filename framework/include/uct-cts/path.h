/*
 * A path is an endpoint with all that it takes to show that it works. It is for
 * cases about set-up, which care that traffic arrives and not which.
 */
#ifndef UCT_CTS_PATH_H
#define UCT_CTS_PATH_H

/* How many probes may be on their way at a time. */
#define CTS_PATH_WINDOW 1024

/* A case may copy it, and put another endpoint of the entity in `ep`. */
typedef struct cts_path {
    cts_t *t;
    cts_entity_t *entity;
    bool sends;
    bool receives;
    unsigned peer;
    uct_ep_h ep; /* The receiver has one only if its mode needs that */

    cts_op_t op; /* Of probes: an active message if possible, else a put */
    uint8_t id;
    cts_inbox_t *inbox;
    cts_region_t *region;
    cts_buffer_t *source;
} cts_path_t;

/* A path without an endpoint yet. Both ranks call this and each verb below that
 * does not name one side, each with its own entity; they may be one rank. */
cts_path_t cts_path_prepare(cts_t *t, cts_entity_t *entity, unsigned from,
                            unsigned to);

/* Gives it a new endpoint in the instance's mode, which may still be forming.
 */
void cts_path_connect(cts_path_t *path);

/* Both of the above, from rank 0 to the target. */
cts_path_t cts_path_open(cts_t *t, cts_entity_t *entity);

/* Flushes and destroys the endpoint, so that neither side sees a failure. */
void cts_path_disconnect(cts_path_t *path);

/* A barrier for the two ranks. */
void cts_path_meet(const cts_path_t *path);

/* The sender's one attempt at a small probe, false for NO_RESOURCE; and
 * attempts until it is accepted. Neither takes a lock. */
bool cts_path_try(const cts_path_t *path, uint64_t number);
void cts_path_send(const cts_path_t *path, uint64_t number);

/* The receiver claims that probe if it has come, or waits for it. */
bool cts_path_take(const cts_path_t *path, uint64_t number);
void cts_path_await(const cts_path_t *path, uint64_t number);

/* Sends, flushes and awaits one probe. */
void cts_path_probe(const cts_path_t *path, uint64_t number);

/* One checked transfer of each usable operation of the mask. */
void cts_path_check(const cts_path_t *path, uint64_t ops);

/* Puts and gets of each form between two pieces of host memory, equally long,
 * that the case has got by itself: the sender's and the receiver's. Only
 * `data`, `length` and `memh` are read. */
void cts_path_check_memory(const cts_path_t *path, const cts_buffer_t *local,
                           const cts_buffer_t *remote);

#ifndef CTS_FRAMEWORK
#define cts_path_prepare(...)      CTS_AT(cts_path_prepare(__VA_ARGS__))
#define cts_path_connect(...)      CTS_AT(cts_path_connect(__VA_ARGS__))
#define cts_path_open(...)         CTS_AT(cts_path_open(__VA_ARGS__))
#define cts_path_disconnect(...)   CTS_AT(cts_path_disconnect(__VA_ARGS__))
#define cts_path_send(...)         CTS_AT(cts_path_send(__VA_ARGS__))
#define cts_path_await(...)        CTS_AT(cts_path_await(__VA_ARGS__))
#define cts_path_probe(...)        CTS_AT(cts_path_probe(__VA_ARGS__))
#define cts_path_check(...)        CTS_AT(cts_path_check(__VA_ARGS__))
#define cts_path_check_memory(...) CTS_AT(cts_path_check_memory(__VA_ARGS__))
#endif

#endif
