/*
 * The checked transfer, which is one operation with guarded buffers that hold a
 * pattern, and the series, which is many of them in batches. The framework
 * checks the return value, the callbacks, the completion, the guards and the
 * data, and overwrites each buffer as soon as UCT allows.
 */
#ifndef UCT_CTS_TRANSFER_H
#define UCT_CTS_TRANSFER_H

#include <uct-cts/call.h>

CTS_EXPORT_BEGIN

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

    /* The number of iov entries, the length of the header of am_zcopy, and how
     * many bytes past a 64-byte boundary the local buffers start. */
    cts_choice_t iovcnt;
    cts_choice_t header;
    cts_choice_t alignment;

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

    /* In a series, which chooses `region` and `offset`: as `alignment`, at the
     * target. */
    cts_choice_t remote_alignment;
} cts_transfer_params_t;

/* The initiator's side. The first returns once UCT has accepted the operation,
 * and waits for older ones if many are in flight. The second also waits for the
 * completion, and gives what an atomic operation fetched. */
void cts_transfer_start(cts_t *t, const cts_transfer_params_t *params);
uint64_t cts_transfer_run(cts_t *t, const cts_transfer_params_t *params);

/* Flushes the rank's iface, and checks that its transfers have completed. */
void cts_transfer_flush(cts_t *t);

/* The target's side. The first places what a get or an atomic operation will
 * find. The second waits for the message, bytes or word, checks them and their
 * neighbours, and resets that part of the region. So transfers that are in a
 * region together need CTS_GUARD_SIZE bytes between them. */
void cts_target_prepare(cts_t *t, const cts_transfer_params_t *params);
void cts_target_await(cts_t *t, const cts_transfer_params_t *params);

/* A region that the target, or rank 0, owns and all ranks can access; all call
 * it. The first form has room for any length within cts_limits(). */
cts_region_t *cts_region(cts_t *t, cts_role_t owner);
cts_region_t *cts_region_sized(cts_t *t, cts_role_t owner, size_t length);

/* Both ranks add the same transfers to a series. It finds room for them in
 * regions of its own, and does both sides whenever a batch is full and when it
 * is closed. A seed of 0 becomes a fresh one. */
typedef struct cts_series cts_series_t;

cts_series_t *cts_series_open(cts_t *t);
void cts_series_add(cts_series_t *series, const cts_transfer_params_t *params);
void cts_series_close(cts_series_t *series);

#define CTS_SERIES_ADD(_series, ...) \
    cts_series_add(_series, &(cts_transfer_params_t){__VA_ARGS__})

/* The limits of the instance's operation, with the maximum cut to the tier's:
 * a little over 1 MiB, or 64 MiB in the full tier. */
cts_limits_t cts_limits(const cts_t *t);

/* Loops over each boundary of cts_limits(), its neighbours, and seeded lengths
 * between them, the same on all ranks. */
#define CTS_FOR_SIZES(_t, _length) \
    for (size_t _length, _length##_index = 0; \
         cts_size_at(_t, _length##_index, &(_length)); ++_length##_index)

/* The supported operations of a mask, less those that a known defect breaks:
 * what a case that mixes operations draws from. */
uint64_t cts_usable_ops(const cts_t *t, uint64_t ops);

/* Loops over the operations of a mask that cts_usable_ops() leaves. */
#define CTS_FOR_OPS(_t, _op, _mask) \
    for (cts_op_t _op = CTS_OP_NONE; cts_op_next(_t, _mask, &(_op));)

/* The nearest length that the rank's iface takes for the operation. */
size_t cts_fit(const cts_t *t, cts_op_t op, size_t length);

/* The steps of the two loops. */
bool cts_size_at(cts_t *t, size_t index, size_t *length);
bool cts_op_next(const cts_t *t, uint64_t mask, cts_op_t *op);

#ifndef CTS_FRAMEWORK
#define cts_transfer_start(...) CTS_AT(cts_transfer_start(__VA_ARGS__))
#define cts_transfer_run(...)   CTS_AT(cts_transfer_run(__VA_ARGS__))
#define cts_transfer_flush(...) CTS_AT(cts_transfer_flush(__VA_ARGS__))
#define cts_target_await(...)   CTS_AT(cts_target_await(__VA_ARGS__))
#define cts_region(...)         CTS_AT(cts_region(__VA_ARGS__))
#define cts_region_sized(...)   CTS_AT(cts_region_sized(__VA_ARGS__))
#define cts_series_add(...)     CTS_AT(cts_series_add(__VA_ARGS__))
#define cts_series_close(...)   CTS_AT(cts_series_close(__VA_ARGS__))
#endif

CTS_EXPORT_END
#endif
