/* Small steps that the cases on flushes, requests, errors and events share. */
#ifndef CTS_TESTS_FLOW_HELPERS_H
#define CTS_TESTS_FLOW_HELPERS_H

#include <uct-cts/flow.h>

static inline ucs_status_t count_message(void *count, void *data, size_t length,
                                         unsigned flags)
{
    ++*(_Atomic size_t *)count;
    return UCS_OK;
}

/* Sets a handler that only counts the messages of an id, if the iface has
 * active messages. The count may be NULL. */
static inline void count_messages(cts_entity_t *entity, uint8_t id,
                                  _Atomic size_t *count)
{
    static CTS_PER_JOB _Atomic size_t ignored;

    if (cts_op_first(&entity->attr, CTS_EACH_AM_FORM) != CTS_OP_NONE) {
        cts_check_ok("AM-09", uct_iface_set_am_handler(
                                      entity->iface, id, count_message,
                                      (count != NULL) ? count : &ignored,
                                      cts_handler_flags(entity)));
    }
}

/* Streams from the initiator to the target, each on an endpoint of its own. */
static inline void open_streams(cts_t *t, cts_stream_t **streams, uint8_t count)
{
    for (uint8_t i = 0; i < count; ++i) {
        streams[i] = cts_stream_open(
                t, &(cts_stream_params_t){.connect = i > 0, .id = i});
    }
}

/* For use after the flush that `call` names has given OK. */
static inline void check_all_complete(const char *rule, const char *call,
                                      const cts_stream_t *stream)
{
    cts_check(rule, "flush-early", cts_stream_in_flight(stream) == 0,
              "%s gave OK before %zu earlier operations had completed",
              cts_fact("call", "%s", call), cts_stream_in_flight(stream));
}

static inline void progress_until_idle(void)
{
    cts_await(NULL, "await-quiet", "progress to return 0", cts_progress() == 0);
}

/* A pending request's callback that starts a flush. */
static inline ucs_status_t retry_flush(cts_stream_t *stream, void *arg)
{
    return cts_stream_start_flush(stream, 0) ? UCS_OK : UCS_ERR_NO_RESOURCE;
}

#endif
