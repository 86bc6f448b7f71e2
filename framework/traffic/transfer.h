/*
 * The inside of a transfer. transfer.c keeps its life cycle, call.c makes its
 * UCT call, and effect.c is the target's side.
 */
#ifndef CTS_TRANSFER_H
#define CTS_TRANSFER_H

#include "entity/memory/memory.h"

typedef struct cts_transfer_private {
    cts_transfer_t transfer;
    cts_t *t;
    const cts_op_info_t *info;
    uct_completion_t completion;
    bool in_call;
    unsigned packs;
    unsigned unpacks;
    size_t header_length;
    cts_buffer_t *header;
    struct cts_transfer_private *next, **previous; /* Among the posted */
    size_t entry_count;
    cts_buffer_t *entries[];
} cts_transfer_private_t;

/* The parameters with their defaults. */
cts_transfer_params_t cts_params_complete(const cts_t *t,
                                          const cts_transfer_params_t *params);

/* Makes the transfer the context of the finding that is about to follow. */
void cts_params_describe(const cts_transfer_params_t *params);

/* The rule that wrong data breaks: the operation's own, if the case cites it.
 */
const char *cts_params_rule(const cts_t *t,
                            const cts_transfer_params_t *params);

#define cts_transfer_check(_x, _rule, _id, _condition, ...) \
    ((_condition) ? (void)0 : \
                    (cts_params_describe(&(_x)->transfer.params), \
                     cts_fail(_rule, _id, __VA_ARGS__)))

/* cts_inbox_await(), where wrong data breaks this rule. */
void cts_inbox_await_as(cts_inbox_t *inbox, size_t length, uint64_t seed,
                        const char *rule);

/* Makes the call. Lengths that bcopy returns are checked and become OK. */
ucs_status_t cts_transfer_call(cts_transfer_private_t *x);

/* Checks and frees the rank's finished transfers. */
void cts_transfers_close(cts_t *t);

/* Lets the calls of this process exceed what the iface advertises. */
void cts_waive_limits(void);

#endif
