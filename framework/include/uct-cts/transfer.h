/*
 * Checked traffic. A transfer is one operation of any form with its guarded
 * buffers and completion; an inbox collects active messages. The pattern verbs
 * at the end are the short way to use both.
 */
#ifndef UCT_CTS_TRANSFER_H
#define UCT_CTS_TRANSFER_H

typedef struct cts_transfer cts_transfer_t;

/* Both sides describe a transfer with the same parameters. */
typedef struct cts_transfer_params {
    cts_op_t op;          /* Default: cts_op() */
    cts_entity_t *entity; /* Default: cts_entity() */
    uct_ep_h ep;          /* Default: cts_ep() */
    size_t length;        /* With the header; ignored for atomics */
    uint64_t seed;        /* Of the pattern and of all left to chance */

    uint8_t id;
    unsigned flags; /* UCT_SEND_FLAG_ bits */

    cts_region_t *region;
    size_t offset;

    uint64_t initial; /* The word before an atomic operation */
    uint64_t value;
    uint64_t compare;

    /* CTS_EXACTLY(n), or 0 to leave it to the seed. */
    size_t iovcnt;
    size_t header;
    size_t alignment;

    /* A bit for each of the entries that is empty and points nowhere. */
    uint64_t empty;

    /* Pass no completion: the transfer is done after the next
     * cts_transfer_flush(). */
    bool no_completion;

    /* What a get or a fetch brings is not known in advance. */
    bool unchecked;

    /* Runs when an operation that returned INPROGRESS completes. */
    void (*on_complete)(cts_transfer_t *transfer);
    void *arg;
} cts_transfer_params_t;

struct cts_transfer {
    cts_transfer_params_t params; /* With the defaults filled in */
    bool posted;
    bool in_progress; /* The call returned INPROGRESS */
    _Atomic bool done;
    ucs_status_t status; /* Once it is done */
    uint64_t fetched;    /* By an atomic operation, once it is done */
};

/* The steps of a transfer. It is checked on the way: the return value, the pack
 * callback, the completion's count, the guards, the source, and the data of a
 * get or fetch. Each buffer is overwritten the moment the contract allows. */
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

/* Creates and posts a transfer, which the framework finishes. Waits for older
 * ones when many are in flight. */
void cts_transfer_start(cts_t *t, const cts_transfer_params_t *params);

/* One call of such a transfer: false if it is refused with NO_RESOURCE. */
bool cts_transfer_try_start(cts_t *t, const cts_transfer_params_t *params);

/* Creates, posts and finishes a transfer. */
uint64_t cts_transfer_run(cts_t *t, const cts_transfer_params_t *params);

/* Flushes the rank's iface, and checks that its transfers are done. */
void cts_transfer_flush(cts_t *t);

/* The target's side. cts_target_prepare() places what a get or an atomic
 * operation will find. cts_target_await() waits for the message, bytes or word,
 * checks them and their neighbours, and resets that part of the region. So
 * transfers that are in a region together need CTS_GUARD_SIZE bytes between
 * them. */
void cts_target_prepare(cts_t *t, const cts_transfer_params_t *params);
void cts_target_await(cts_t *t, const cts_transfer_params_t *params);

/* Whether the bytes of a put, or the word of an atomic, are in place. */
bool cts_target_has(cts_t *t, const cts_transfer_params_t *params);

/* A bare operation of any form, on the caller's own memory and completion.
 * Nothing is checked, which makes it cheap. */
typedef struct cts_call {
    cts_op_t op;
    uct_ep_h ep;

    /* The source, the destination, or the result of a fetch. It must be host
     * memory for bcopy, and for a short message that has no `header`. */
    uct_iov_t local;
    const uct_iov_t *iov; /* Replaces `local` in the forms that take entries */
    size_t iov_count;

    uint8_t id;
    unsigned flags;
    const void *header;
    size_t header_length;

    const cts_region_t *region;
    size_t offset;
    uint64_t value;
    uint64_t compare;
    uct_completion_t *comp;
} cts_call_t;

/* The instance's local kind of memory if the operation takes it, else the
 * host's; and an aligned buffer of that kind. */
const cts_memory_t *cts_local_memory(const cts_t *t, cts_op_t op);
cts_buffer_t *cts_local_buffer(cts_t *t, cts_op_t op, size_t length);

/* An entry for a part of a buffer. */
uct_iov_t cts_iov(const cts_buffer_t *buffer, size_t offset, size_t length);

/* One call. The length that bcopy returns becomes OK. */
ucs_status_t cts_call(const cts_call_t *call);

/* Calls and progresses until it gives OK or INPROGRESS, and returns which. */
ucs_status_t cts_call_post(const cts_call_t *call);

/* Whether the operation takes a completion, and so may give INPROGRESS. */
bool cts_op_takes_completion(cts_op_t op);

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

/* The flags to set a handler with: synchronous if the iface can. */
uint32_t cts_handler_flags(const cts_entity_t *entity);

/* The limits of the instance's operation, with the maximum cut to the tier's:
 * a little over 1 MiB, or 64 MiB in the full tier. */
cts_limits_t cts_limits(const cts_t *t);

/* Loops over each boundary of cts_limits(), its neighbours, and seeded lengths
 * between them, the same on all ranks. */
#define CTS_FOR_SIZES(_t, _length) \
    for (size_t _length, _length##_index = 0; \
         cts_size_at(_t, _length##_index, &(_length)); ++_length##_index)

bool cts_size_at(cts_t *t, size_t index, size_t *length);

/* Loops over the operations of a mask that cts_usable_ops() leaves. */
#define CTS_FOR_OPS(_t, _op, _mask) \
    for (cts_op_t _op = CTS_OP_NONE; cts_op_next(_t, _mask, &(_op));)

bool cts_op_next(const cts_t *t, uint64_t mask, cts_op_t *op);

/* One of those operations, at random. There must be one. */
cts_op_t cts_op_draw(const cts_t *t, uint64_t mask, uint64_t *random);

/* The nearest length that the rank's iface takes for the operation. */
size_t cts_fit(const cts_t *t, cts_op_t op, size_t length);

/* A region that the target, or rank 0, owns and all can reach; all call it. The
 * first form has room for any length within cts_limits(). */
cts_region_t *cts_region(cts_t *t, cts_role_t owner);
cts_region_t *cts_region_sized(cts_t *t, cts_role_t owner, size_t length);
cts_region_t *cts_region_with(cts_t *t, cts_role_t owner,
                              const cts_buffer_params_t *params);

/* Both roles play their parts of transfers that lie apart, all in flight
 * together; all ranks call it. */
void cts_series_run(cts_t *t, const cts_transfer_params_t *transfers,
                    size_t count);

/* Many checked transfers from one initiator, in flight together. Both ranks add
 * the same ones; the series finds room for them, and plays both parts whenever
 * a batch is full. A seed of 0 becomes a fresh one. `region` is not read, and
 * `offset` is CTS_EXACTLY(bytes past a 64-byte boundary), or 0. */
typedef struct cts_series cts_series_t;

cts_series_t *cts_series_open(cts_t *t);
void cts_series_add(cts_series_t *series, const cts_transfer_params_t *params);

/* Ends the batch, so that the next one takes the same places again. */
void cts_series_drain(cts_series_t *series);
void cts_series_close(cts_series_t *series);

#define CTS_SERIES_ADD(_series, ...) \
    cts_series_add(_series, &(cts_transfer_params_t){__VA_ARGS__})

/* Whole series of the instance's operation: every length up to 9 KiB (66 KiB in
 * the full tier), contents that a pattern lacks, each number of entries, and
 * empty entries in each slot. */
void cts_sweep_lengths(cts_t *t);
void cts_sweep_contents(cts_t *t);
void cts_sweep_entries(cts_t *t);
void cts_sweep_empty_entries(cts_t *t);

/* How many operations make a long stream: past 2^16, and past 2^17 where the
 * iface says that a call is cheap. */
#define CTS_LONG_COUNT_MAX (CTS_BIT(17) + 4096)
size_t cts_long_count(const cts_t *t);

/* Two parties that must act on the same memory at the same moment. Each enters
 * by its index, which gives the calling thread a CPU of its own if there is
 * one. The first counts the times that it saw the other intervene, and asks
 * after each step whether that is enough or has taken too long. */
typedef struct cts_race {
    size_t clashes;
    size_t steps;
    double start;
    double cpu_start;
} cts_race_t;

void cts_race_enter(unsigned index);
bool cts_race_is_over(cts_race_t *race);

/* The instance's operation with a pattern; in a region, at the offset that
 * cts_region_offset() gives. */
void cts_send_pattern(cts_t *t, size_t length, uint64_t seed);
void cts_await_message(cts_t *t, size_t length, uint64_t seed);
void cts_put_pattern(cts_t *t, cts_region_t *region, size_t length,
                     uint64_t seed);
void cts_place_pattern(cts_region_t *region, size_t length, uint64_t seed);
void cts_get_pattern(cts_t *t, cts_region_t *region, size_t length,
                     uint64_t seed);
void cts_await_pattern(cts_t *t, cts_region_t *region, size_t length,
                       uint64_t seed);

#ifndef CTS_FRAMEWORK
#define cts_transfer_try(...)       CTS_AT(cts_transfer_try(__VA_ARGS__))
#define cts_transfer_post(...)      CTS_AT(cts_transfer_post(__VA_ARGS__))
#define cts_transfer_finish(...)    CTS_AT(cts_transfer_finish(__VA_ARGS__))
#define cts_transfer_free(...)      CTS_AT(cts_transfer_free(__VA_ARGS__))
#define cts_call_post(...)          CTS_AT(cts_call_post(__VA_ARGS__))
#define cts_transfer_start(...)     CTS_AT(cts_transfer_start(__VA_ARGS__))
#define cts_transfer_try_start(...) CTS_AT(cts_transfer_try_start(__VA_ARGS__))
#define cts_transfer_run(...)       CTS_AT(cts_transfer_run(__VA_ARGS__))
#define cts_transfer_flush(...)     CTS_AT(cts_transfer_flush(__VA_ARGS__))
#define cts_target_await(...)       CTS_AT(cts_target_await(__VA_ARGS__))
#define cts_inbox_open(...)         CTS_AT(cts_inbox_open(__VA_ARGS__))
#define cts_inbox_await(...)        CTS_AT(cts_inbox_await(__VA_ARGS__))
#define cts_region(...)             CTS_AT(cts_region(__VA_ARGS__))
#define cts_region_sized(...)       CTS_AT(cts_region_sized(__VA_ARGS__))
#define cts_region_with(...)        CTS_AT(cts_region_with(__VA_ARGS__))
#define cts_series_run(...)         CTS_AT(cts_series_run(__VA_ARGS__))
#define cts_series_add(...)         CTS_AT(cts_series_add(__VA_ARGS__))
#define cts_series_drain(...)       CTS_AT(cts_series_drain(__VA_ARGS__))
#define cts_series_close(...)       CTS_AT(cts_series_close(__VA_ARGS__))
#define cts_sweep_lengths(...)      CTS_AT(cts_sweep_lengths(__VA_ARGS__))
#define cts_sweep_contents(...)     CTS_AT(cts_sweep_contents(__VA_ARGS__))
#define cts_sweep_entries(...)      CTS_AT(cts_sweep_entries(__VA_ARGS__))
#define cts_sweep_empty_entries(...) \
    CTS_AT(cts_sweep_empty_entries(__VA_ARGS__))
#define cts_send_pattern(...)  CTS_AT(cts_send_pattern(__VA_ARGS__))
#define cts_await_message(...) CTS_AT(cts_await_message(__VA_ARGS__))
#define cts_put_pattern(...)   CTS_AT(cts_put_pattern(__VA_ARGS__))
#define cts_get_pattern(...)   CTS_AT(cts_get_pattern(__VA_ARGS__))
#define cts_await_pattern(...) CTS_AT(cts_await_pattern(__VA_ARGS__))
#endif

#endif
