#include "traffic/stream.h"

#include <stdlib.h>

typedef cts_stream_private_t stream_t;

typedef struct cts_stream_flush {
    uct_completion_t completion;
    stream_t *own;
    size_t covers; /* The operations that came before it */
    bool cancels;
    bool in_progress;
    bool done;
} flush_t;

static void check_covered(const flush_t *flush, const char *what)
{
    size_t left = cts_stream_in_flight_of(flush->own, flush->covers);

    cts_check("FLUSH-03", "flush-early", flush->cancels || (left == 0),
              "%s %s before %zu earlier operations had completed",
              cts_fact("call", "uct_ep_flush"), what, left);
}

static void on_flushed(uct_completion_t *completion)
{
    flush_t *flush   = (flush_t *)completion;
    const char *rule = flush->cancels ? "FLUSH-10" : "FLUSH-03";

    cts_check(rule, "flush-completion-unasked", flush->in_progress,
              "a flush completed that had not returned INPROGRESS");
    cts_check(rule, "flush-repeated", !flush->done && (completion->count == 0),
              "a flush completed twice");
    if (completion->status == UCS_OK) {
        check_covered(flush, "completed");
    } else {
        cts_check(rule, "flush-status",
                  flush->cancels || flush->own->may_fail ||
                          flush->own->params.entity->errors.expected,
                  "a flush of a healthy endpoint completed with %s",
                  cts_status_fact(completion->status));
    }
    flush->done = true;
    --flush->own->stream.flushing;
}

static void check_handle(const flush_t *flush)
{
    cts_expect("FLUSH-03", "flush-count",
               flush->completion.count == !flush->done,
               "the count of a flush that %s went from 1 to %d",
               flush->in_progress ? "gave INPROGRESS" : "was not in progress",
               flush->completion.count);
}

/* A refused call is often repeated, so its handle serves the next one too. */
static flush_t *unused_flush(stream_t *own)
{
    if ((own->flush_count == 0) ||
        own->flushes[own->flush_count - 1]->in_progress) {
        flush_t *flush = cts_alloc(sizeof(*flush));

        flush->completion = (uct_completion_t){on_flushed, 1, UCS_OK};
        flush->own        = own;
        *CTS_APPEND(own->flushes, own->flush_count) = flush;
    }
    return own->flushes[own->flush_count - 1];
}

ucs_status_t cts_stream_try_flush(cts_stream_t *stream, unsigned flags)
{
    stream_t *own  = cts_stream_private(stream);
    flush_t *flush = unused_flush(own);
    size_t waiting = own->in_request ? 0 : stream->queued;
    ucs_status_t status;

    flush->covers  = stream->sent;
    flush->cancels = flags & UCT_FLUSH_FLAG_CANCEL;
    own->may_fail |= flush->cancels;
    status = uct_ep_flush(stream->ep, flags, &flush->completion);

    cts_check("FLUSH-08", "flush-overtook-requests",
              UCS_STATUS_IS_ERR(status) || flush->cancels || (waiting == 0),
              "uct_ep_flush gave %s ahead of %zu queued requests",
              cts_status_fact(status), waiting);
    if (status == UCS_INPROGRESS) {
        ++stream->flushing;
        flush->in_progress = true;
        return status;
    }
    if (status == UCS_OK) {
        check_covered(flush, "gave OK");
    }
    check_handle(flush);
    return status;
}

bool cts_stream_start_flush(cts_stream_t *stream, unsigned flags)
{
    ucs_status_t status = cts_stream_try_flush(stream, flags);

    cts_check(NULL, "wrong-status",
              !UCS_STATUS_IS_ERR(status) || (status == UCS_ERR_NO_RESOURCE),
              "uct_ep_flush gave %s", cts_status_fact(status));
    return status != UCS_ERR_NO_RESOURCE;
}

void cts_stream_flush(cts_stream_t *stream, unsigned flags)
{
    cts_await(NULL, "await-flush-accepted", "a flush to be accepted",
              cts_stream_start_flush(stream, flags));
    cts_await(NULL, "await-flush-completion", "a flush to complete",
              stream->flushing == 0);
}

void cts_stream_discard(cts_stream_t *stream)
{
    cts_stream_purge(stream);
    /* A refusal matters only while there is something to cancel. */
    cts_await("FLUSH-10", "await-cancel-accepted",
              "a cancelling flush to be accepted",
              (cts_stream_try_flush(stream, UCT_FLUSH_FLAG_CANCEL) !=
               UCS_ERR_NO_RESOURCE) ||
                      (cts_stream_in_flight(stream) + stream->flushing == 0));
    cts_await("FLUSH-10", "await-cancelled",
              "the completions of a cancelled endpoint",
              cts_stream_in_flight(stream) + stream->flushing == 0);
    cts_stream_disconnect(stream);
}

void cts_stream_close_flushes(stream_t *own)
{
    for (size_t i = 0; i < own->flush_count; ++i) {
        check_handle(own->flushes[i]);
        free(own->flushes[i]);
    }
    free(own->flushes);
}
