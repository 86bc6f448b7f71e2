/* What the cases on pending requests share. */
#ifndef CTS_TESTS_REQUESTS_H
#define CTS_TESTS_REQUESTS_H

#include "../flow_helpers.h"

/* Only messages are sure to meet back-pressure when the peer stalls. */
#define REQUESTS \
    .needs.iface = UCT_IFACE_FLAG_PENDING, .needs.any_op = CTS_EACH_AM_FORM

/* Does nothing on a rank that is not the sender. */
static inline void queue_or_skip(cts_stream_t *stream, size_t count,
                                 const cts_request_params_t *params)
{
    if (stream->sends && !cts_stream_queue(stream, count, params)) {
        cts_skip("no-back-pressure",
                 "took %zu operations for a stalled peer without refusing one",
                 stream->sent);
    }
}

#endif
