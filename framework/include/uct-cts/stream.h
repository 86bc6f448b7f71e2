/*
 * A stream is a numbered run of checked transfers from one rank to another over
 * one endpoint, with the flushes and pending requests that go with them. It
 * serves cases that are about what happens around traffic that is in flight.
 */
#ifndef UCT_CTS_STREAM_H
#define UCT_CTS_STREAM_H

/* One operation for each way in which a transport moves and completes data. */
#define CTS_EACH_TYPICAL_OP \
    (CTS_BIT(CTS_AM_SHORT) | CTS_BIT(CTS_AM_BCOPY) | CTS_BIT(CTS_PUT_BCOPY) | \
     CTS_BIT(CTS_GET_BCOPY) | CTS_BIT(CTS_FETCH_ADD64) | CTS_EACH_ZCOPY)

/* How many puts, gets or atomics may follow a fill before the next finish. */
#define CTS_STREAM_SPARE 4

/* Both ranks open a stream with the same parameters. */
typedef struct cts_stream_params {
    /* CTS_BIT(op) of those to mix. Default: the instance's operation, or else
     * one that the transport has, an active message if possible. */
    uint64_t ops;

    /* CTS_EXACTLY(rank). Default: from rank 0, to that rank's cts_peer(). */
    unsigned from;
    unsigned to;

    cts_entity_t *entity; /* Default: cts_entity() */
    uct_ep_h ep;          /* Default: cts_ep_to() the other rank */
    bool connect;         /* Connect a new endpoint instead */
    uint8_t id;           /* Each stream to one entity needs its own */
    unsigned flags;       /* UCT_SEND_FLAG_ bits */
    size_t length; /* Cut to each operation's limits. Default: a long one */
    size_t depth;  /* The most operations in one fill */
} cts_stream_params_t;

typedef struct cts_stream cts_stream_t;

struct cts_stream {
    bool sends; /* The part that this rank has in it */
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

/* It lasts as long as its entity. On return from this and from each finish, the
 * receiver makes no progress until its next wait: an idle one stalls it. */
cts_stream_t *cts_stream_open(cts_t *t, const cts_stream_params_t *params);

/* One call of the next operation; OK means accepted. Unless a request makes the
 * call, it must be refused while requests are queued. */
ucs_status_t cts_stream_try(cts_stream_t *stream);

/* Calls and progresses until this many are accepted. */
void cts_stream_send(cts_stream_t *stream, size_t count);

/* Sends without progress until one is refused, and then gives true, or until
 * the stream's depth is reached. */
bool cts_stream_fill(cts_stream_t *stream);

/* The operations that have not completed, and the first error of the others. */
size_t cts_stream_in_flight(const cts_stream_t *stream);
ucs_status_t cts_stream_status(const cts_stream_t *stream);

/* Both call it. The sender waits until no request is queued and all operations
 * have completed with OK; the receiver then awaits and checks their effects.
 * Meanwhile the sender progresses or, in the idle form, makes no UCT call. */
void cts_stream_finish(cts_stream_t *stream);
void cts_stream_finish_idle(cts_stream_t *stream);

/* The receiver's half of that, up to a total that it has learnt otherwise. */
void cts_stream_receive(cts_stream_t *stream, size_t total);

/* The receiver's side of a stream that may have been cut short. It checks what
 * has arrived so far: whole messages in order, and no foreign byte in memory.
 */
void cts_stream_collect(cts_stream_t *stream);

/* Whether the receiver's memory shows the first `count` operations now. */
bool cts_stream_is_visible(const cts_stream_t *stream, size_t count);

/* One uct_ep_flush() with a completion of its own. Unless it cancels, it must
 * not finish before the operations and requests that came before it. */
ucs_status_t cts_stream_try_flush(cts_stream_t *stream, unsigned flags);

/* Progresses until such a flush has been accepted and has finished. */
void cts_stream_flush(cts_stream_t *stream, unsigned flags);

/* A pending request. The framework checks when and in which order requests run,
 * and that UCT leaves them alone afterwards. */
typedef struct cts_request_params {
    /* The callback. Default: cts_stream_try(). */
    ucs_status_t (*run)(cts_stream_t *stream, void *arg);
    void *arg;
    unsigned flags; /* UCT_CB_FLAG_ bits */
} cts_request_params_t;

/* One uct_ep_pending_add(): true for OK and false for BUSY. Params may be NULL.
 */
bool cts_stream_try_queue(cts_stream_t *stream,
                          const cts_request_params_t *params);

/* Queues this many, after sending without progress until the first is taken.
 * False if the transport takes the stream's depth without pushing back. */
bool cts_stream_queue(cts_stream_t *stream, size_t count,
                      const cts_request_params_t *params);

/* Purges the endpoint, which must give back exactly what is queued. */
void cts_stream_purge(cts_stream_t *stream);

/* Gives up on the sender's endpoint as UCP does: purges it, cancels what is in
 * flight, waits for the completions, and destroys it. */
void cts_stream_discard(cts_stream_t *stream);

/* Sends to a peer that is gone, and checks the endpoint if the iface can, until
 * the entity's error handler has been called once more. */
void cts_stream_await_failure(cts_stream_t *stream);

/* Destroys this rank's endpoint, without a flush. */
void cts_stream_disconnect(cts_stream_t *stream);

#ifndef CTS_FRAMEWORK
#define cts_stream_open(...)        CTS_AT(cts_stream_open(__VA_ARGS__))
#define cts_stream_try(...)         CTS_AT(cts_stream_try(__VA_ARGS__))
#define cts_stream_send(...)        CTS_AT(cts_stream_send(__VA_ARGS__))
#define cts_stream_fill(...)        CTS_AT(cts_stream_fill(__VA_ARGS__))
#define cts_stream_finish(...)      CTS_AT(cts_stream_finish(__VA_ARGS__))
#define cts_stream_finish_idle(...) CTS_AT(cts_stream_finish_idle(__VA_ARGS__))
#define cts_stream_receive(...)     CTS_AT(cts_stream_receive(__VA_ARGS__))
#define cts_stream_collect(...)     CTS_AT(cts_stream_collect(__VA_ARGS__))
#define cts_stream_try_flush(...)   CTS_AT(cts_stream_try_flush(__VA_ARGS__))
#define cts_stream_flush(...)       CTS_AT(cts_stream_flush(__VA_ARGS__))
#define cts_stream_try_queue(...)   CTS_AT(cts_stream_try_queue(__VA_ARGS__))
#define cts_stream_queue(...)       CTS_AT(cts_stream_queue(__VA_ARGS__))
#define cts_stream_purge(...)       CTS_AT(cts_stream_purge(__VA_ARGS__))
#define cts_stream_discard(...)     CTS_AT(cts_stream_discard(__VA_ARGS__))
#define cts_stream_disconnect(...)  CTS_AT(cts_stream_disconnect(__VA_ARGS__))
#define cts_stream_await_failure(...) \
    CTS_AT(cts_stream_await_failure(__VA_ARGS__))
#endif

#endif
