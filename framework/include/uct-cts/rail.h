/*
 * Messages from the initiator to the target, striped over several rails. A rail
 * is a pair of ifaces, on one device or on one each, or one of several
 * endpoints of one pair.
 */
#ifndef UCT_CTS_RAIL_H
#define UCT_CTS_RAIL_H

#include <uct-cts/core.h>

CTS_EXPORT_BEGIN

#define CTS_RAILS_MAX 8

typedef struct cts_stripe {
    unsigned rail;
    size_t offset;
    size_t size;
} cts_stripe_t;

typedef struct cts_scheduler {
    unsigned rails;
    size_t alignment; /* Of each stripe's offset */
    size_t threshold; /* Messages up to this size go whole, by rail in turn */
    unsigned turn;
} cts_scheduler_t;

/* Cuts a message into stripes, and gives their number. */
unsigned cts_schedule(cts_scheduler_t *scheduler, size_t size,
                      cts_stripe_t stripes[CTS_RAILS_MAX]);

typedef struct cts_rails cts_rails_t;

typedef struct cts_rails_params {
    cts_scheduler_t scheduler;
    cts_op_type_t protocol;
    unsigned window; /* Messages at a time */
    size_t max_length;

    /* The rails are endpoints of one iface, which take its path indexes in
     * turn. Otherwise each has an iface, and those take the devices in turn. */
    bool paths;
} cts_rails_params_t;

typedef struct cts_message {
    cts_buffer_t buffer; /* At the target; good until its slot is used again */
    cts_stripe_t stripes[CTS_RAILS_MAX];
    unsigned stripe_count;
    unsigned lost; /* A bit for each rail that was lost under its stripe */
} cts_message_t;

/* Both ranks make the same calls, in a case with CTS_SETUP_NOTHING. */
cts_rails_t *cts_rails_open(cts_t *t, const cts_rails_params_t *params);
void cts_rails_close(cts_rails_t *rails);

/* Begins to send this pattern. The window must have room. */
void cts_rails_start(cts_rails_t *rails, size_t length, uint64_t seed);

/* Drives all messages until the oldest is over, and hands that one out. */
const cts_message_t *cts_rails_await(cts_rails_t *rails);

/* The bytes that have left the initiator, or reached the target, by a rail. */
size_t cts_rails_moved(const cts_rails_t *rails, unsigned rail,
                       cts_role_t role);

/* Closes the iface at one end of a rail other than the first, once its stripe
 * of the only message is under way. Later messages take the other rails. */
void cts_rails_cut(cts_rails_t *rails, unsigned rail);

#ifndef CTS_FRAMEWORK
#define cts_rails_open(...)  CTS_AT(cts_rails_open(__VA_ARGS__))
#define cts_rails_close(...) CTS_AT(cts_rails_close(__VA_ARGS__))
#define cts_rails_start(...) CTS_AT(cts_rails_start(__VA_ARGS__))
#define cts_rails_await(...) CTS_AT(cts_rails_await(__VA_ARGS__))
#define cts_rails_cut(...)   CTS_AT(cts_rails_cut(__VA_ARGS__))
#endif

CTS_EXPORT_END
#endif
