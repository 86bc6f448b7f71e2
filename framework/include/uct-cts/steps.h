/*
 * Transfers and series step by step, for cases that act between the steps, and
 * the inbox that collects active messages.
 */
#ifndef UCT_CTS_STEPS_H
#define UCT_CTS_STEPS_H

#include <uct-cts/core.h>

CTS_EXPORT_BEGIN

struct cts_transfer {
    cts_transfer_params_t params; /* With the defaults filled in */
    bool posted;
    bool in_progress; /* The call returned INPROGRESS */
    _Atomic bool done;
    ucs_status_t status; /* Once it is done */
    uint64_t fetched;    /* By an atomic operation, once it is done */
};

/* Makes the buffers, and no UCT operation yet. */
cts_transfer_t *cts_transfer_create(cts_t *t,
                                    const cts_transfer_params_t *params);

/* One call. OK means accepted, whether or not it is done yet. */
ucs_status_t cts_transfer_try(cts_transfer_t *transfer);

/* Calls and progresses until the transfer is accepted. */
void cts_transfer_post(cts_transfer_t *transfer);

/* Waits until it is done with OK, frees it, and gives `fetched`. */
uint64_t cts_transfer_finish(cts_transfer_t *transfer);

/* For one that was never accepted, or is done with any status. */
void cts_transfer_free(cts_transfer_t *transfer);

/* cts_transfer_start() with a single call: false for UCS_ERR_NO_RESOURCE. */
bool cts_transfer_try_start(cts_t *t, const cts_transfer_params_t *params);

/* Whether the bytes of a put, or the word of an atomic, are in place. */
bool cts_target_has(cts_t *t, const cts_transfer_params_t *params);

/* Whether the operation takes a completion, and so may give INPROGRESS. */
bool cts_op_takes_completion(cts_op_t op);

/* One of the operations that cts_usable_ops() leaves of a mask, at random. */
cts_op_t cts_op_draw(const cts_t *t, uint64_t mask, uint64_t *random);

/* Ends the batch, so that the next one takes the same places again. */
void cts_series_drain(cts_series_t *series);

/* Does both sides of one batch whose places the case has chosen. All ranks call
 * it. */
void cts_series_run(cts_t *t, const cts_transfer_params_t *transfers,
                    size_t count);

/* Collects the messages of one id, and allows for AM_DUP. The rank's entity has
 * one for id 0. A message left unclaimed at the end breaks AM-13. */
typedef struct cts_inbox cts_inbox_t;

cts_inbox_t *cts_inbox(const cts_t *t);
cts_inbox_t *cts_inbox_open(cts_entity_t *entity, uint8_t id);

/* Waits for the next message, which must be this pattern. */
void cts_inbox_await(cts_inbox_t *inbox, size_t length, uint64_t seed);

/* Claims a message that is this pattern, wherever it is in the queue. */
bool cts_inbox_take(cts_inbox_t *inbox, size_t length, uint64_t seed);

/* The number of messages that have arrived and are not claimed. */
size_t cts_inbox_count(cts_inbox_t *inbox);

/* Gives up on what is unclaimed at the end. */
void cts_inbox_ignore_rest(cts_inbox_t *inbox);

#ifndef CTS_FRAMEWORK
#define cts_transfer_try(...)       CTS_AT(cts_transfer_try(__VA_ARGS__))
#define cts_transfer_post(...)      CTS_AT(cts_transfer_post(__VA_ARGS__))
#define cts_transfer_finish(...)    CTS_AT(cts_transfer_finish(__VA_ARGS__))
#define cts_transfer_free(...)      CTS_AT(cts_transfer_free(__VA_ARGS__))
#define cts_transfer_try_start(...) CTS_AT(cts_transfer_try_start(__VA_ARGS__))
#define cts_series_drain(...)       CTS_AT(cts_series_drain(__VA_ARGS__))
#define cts_series_run(...)         CTS_AT(cts_series_run(__VA_ARGS__))
#define cts_inbox_open(...)         CTS_AT(cts_inbox_open(__VA_ARGS__))
#define cts_inbox_await(...)        CTS_AT(cts_inbox_await(__VA_ARGS__))
#endif

CTS_EXPORT_END
#endif
