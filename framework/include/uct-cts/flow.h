/*
 * What happens around a stream's traffic: flushes, pending requests,
 * cancelling, and a peer that fails.
 */
#ifndef UCT_CTS_FLOW_H
#define UCT_CTS_FLOW_H

#include <uct-cts/core.h>

CTS_EXPORT_BEGIN

/* cts_stream_try() on a healthy endpoint: true if the operation is accepted,
 * and false for NO_RESOURCE. Any other status fails the case. */
bool cts_stream_try_send(cts_stream_t *stream);

/* The operations that have not completed, and the first error of the others. */
size_t cts_stream_in_flight(const cts_stream_t *stream);
ucs_status_t cts_stream_status(const cts_stream_t *stream);

/* cts_stream_finish(), but the sender makes no UCT call while the receiver
 * checks. */
void cts_stream_finish_idle(cts_stream_t *stream);

/* The receiver's half of a finish, for a total that the case has sent it. */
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

/* The same on a healthy endpoint: true for OK or INPROGRESS, and false for
 * NO_RESOURCE. Any other status fails the case. */
bool cts_stream_start_flush(cts_stream_t *stream, unsigned flags);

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

/* Makes an endpoint notice that its peer is gone, by sends on the stream (which
 * may be NULL) and by uct_ep_check(). Returns when `handler_calls`, which the
 * case's error handler counts, is above zero. */
void cts_provoke_failure(cts_entity_t *entity, uct_ep_h ep,
                         cts_stream_t *stream,
                         const _Atomic unsigned *handler_calls);

/* The same, until the entity's default error handler has run once more. */
void cts_stream_await_failure(cts_stream_t *stream);

/* Destroys this rank's endpoint, without a flush. */
void cts_stream_disconnect(cts_stream_t *stream);

#ifndef CTS_FRAMEWORK
#define cts_stream_try_send(...)    CTS_AT(cts_stream_try_send(__VA_ARGS__))
#define cts_stream_start_flush(...) CTS_AT(cts_stream_start_flush(__VA_ARGS__))
#define cts_provoke_failure(...)    CTS_AT(cts_provoke_failure(__VA_ARGS__))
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

CTS_EXPORT_END
#endif
