/* Makes an endpoint notice that its peer is gone. */
#include "traffic/stream.h"

/* Rounds of progress between two calls, so that only one of them meets the
 * failure. An operation in flight gets longer to fail by itself. */
#define IDLE_ROUNDS 8
#define BUSY_ROUNDS 256

typedef struct attempt {
    cts_entity_t *entity;
    uct_ep_h ep;
    cts_stream_t *stream; /* May be NULL */
    unsigned rounds;
    unsigned sends;
    bool send_failed;
} attempt_t;

/* Sends or checks if it is time to. True once an operation has failed. */
static bool step(attempt_t *a)
{
    cts_stream_t *stream = a->stream;
    bool is_busy   = (stream != NULL) && (cts_stream_in_flight(stream) > 0);
    bool can_check = cts_has(a->entity, UCT_IFACE_FLAG_EP_CHECK);

    if (a->send_failed ||
        ((stream != NULL) && (cts_stream_status(stream) != UCS_OK))) {
        return true;
    }
    if (a->rounds++ % (is_busy ? BUSY_ROUNDS : IDLE_ROUNDS) != 0) {
        return false;
    }
    if ((stream != NULL) && (stream->queued == 0) &&
        cts_stream_has_room(cts_stream_private(stream)) &&
        (a->sends < (can_check ? 1 : CTS_STREAM_SPARE - 1))) {
        ucs_status_t status = cts_stream_try(stream);

        /* Where no check can follow, a refused send must not be the last. */
        a->sends += can_check || (status != UCS_ERR_NO_RESOURCE);
        a->send_failed = (status != UCS_OK) && (status != UCS_ERR_NO_RESOURCE);
    } else if (can_check) {
        uct_ep_check(a->ep, 0, NULL);
    }
    return false;
}

static void provoke(attempt_t *a, const _Atomic unsigned *calls,
                    unsigned before)
{
    /* Only these can ask after the peer; a put or a get need not notice. */
    if (!cts_has(a->entity, UCT_IFACE_FLAG_EP_CHECK) &&
        (cts_op_first(&a->entity->attr, CTS_EACH_AM_FORM) == CTS_OP_NONE)) {
        cts_skip("no-way-to-check", "has no call that must notice a dead peer");
    }
    cts_await((a->stream != NULL) ? "ERR-01" : NULL, "await-error-handler",
              "the error handler", (*calls > before) || step(a));
    cts_await("ERR-19", "await-late-handler",
              "the error handler, after an operation had failed",
              *calls > before);
}

void cts_provoke_failure(cts_entity_t *entity, uct_ep_h ep,
                         cts_stream_t *stream,
                         const _Atomic unsigned *handler_calls)
{
    provoke(&(attempt_t){entity, ep, stream}, handler_calls, 0);
}

void cts_stream_await_failure(cts_stream_t *stream)
{
    cts_entity_t *entity = cts_stream_private(stream)->params.entity;

    provoke(&(attempt_t){entity, stream->ep, stream}, &entity->errors.count,
            entity->errors.count);
}
