/*
 * The stream: numbered, checked transfers from one rank to another over one
 * endpoint. Use it where the case is about what happens while traffic is in
 * flight or pushed back.
 */
#ifndef UCT_CTS_STREAM_H
#define UCT_CTS_STREAM_H

#include <uct-cts/transfer.h>

CTS_EXPORT_BEGIN

/* A stream's region has room for this many operations beyond its `depth`, so
 * that a case can try some more after cts_stream_fill(). */
#define CTS_STREAM_SPARE 4

/* A rank that a parameter names in place of its default: CTS_RANK(1). */
#ifndef CTS_COMPAT
typedef struct cts_rank_choice {
    unsigned plus_one;
} cts_rank_choice_t;

#define CTS_RANK(_rank) ((cts_rank_choice_t){(_rank) + 1})
#endif

/* Both ranks open a stream with the same parameters. */
typedef struct cts_stream_params {
    /* CTS_BIT(op) of those to mix. Default: the instance's operation, or else
     * one that the transport has, an active message if possible. */
    uint64_t ops;

    /* Default: from rank 0, to that rank's cts_peer(). */
    cts_rank_choice_t from;
    cts_rank_choice_t to;

    cts_entity_t *entity; /* Default: cts_entity() */
    uct_ep_h ep;          /* Default: cts_ep_to() the other rank */
    bool connect;         /* Connect a new endpoint instead */
    uint8_t id;           /* Each stream to one entity needs its own */
    unsigned flags;       /* UCT_SEND_FLAG_ bits */
    size_t length; /* Cut to each operation's limits. Default: a long one */
    size_t depth;  /* The most that cts_stream_fill() sends */
} cts_stream_params_t;

typedef struct cts_stream cts_stream_t;

struct cts_stream {
    bool sends; /* Whether this rank is the sender */
    bool receives;
    uct_ep_h ep; /* To the other rank; a case may replace it */

    size_t sent;
    size_t received;
    _Atomic size_t queued;   /* Requests in the pending queue */
    _Atomic size_t flushing; /* Flushes that have yet to complete */

    /* Runs when an operation that returned INPROGRESS completes. */
    void (*on_complete)(cts_stream_t *stream);
    void *arg;
};

/* Both ranks call it, and the stream lasts as long as its entity. After this
 * and after each finish, the receiver has stopped progressing. So if its next
 * wait is an idle one, the sender meets a stalled peer. */
cts_stream_t *cts_stream_open(cts_t *t, const cts_stream_params_t *params);

/* One call of the next operation; OK means accepted. Unless a request makes the
 * call, it must be refused while requests are queued. */
ucs_status_t cts_stream_try(cts_stream_t *stream);

/* Calls and progresses until this many are accepted. This and cts_stream_fill()
 * do nothing on a rank that is not the sender. */
void cts_stream_send(cts_stream_t *stream, size_t count);

/* Sends without progress until one is refused, and then gives true, or until
 * the stream's depth is reached. */
bool cts_stream_fill(cts_stream_t *stream);

/* Both ranks call it. The sender progresses until no request is queued and all
 * operations have completed with UCS_OK; the receiver then checks what they
 * did. */
void cts_stream_finish(cts_stream_t *stream);

#ifndef CTS_FRAMEWORK
#define cts_stream_open(...)   CTS_AT(cts_stream_open(__VA_ARGS__))
#define cts_stream_try(...)    CTS_AT(cts_stream_try(__VA_ARGS__))
#define cts_stream_send(...)   CTS_AT(cts_stream_send(__VA_ARGS__))
#define cts_stream_fill(...)   CTS_AT(cts_stream_fill(__VA_ARGS__))
#define cts_stream_finish(...) CTS_AT(cts_stream_finish(__VA_ARGS__))
#endif

CTS_EXPORT_END
#endif
