/*
 * The ledger: what has happened so far, and what must hold. It makes no UCT
 * call. Here and in the other parts of the player, a blank line and a line
 * without indentation start a piece that a reproducer leaves out if it is
 * unused.
 */
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define MAX_RANKS 4
#define MAX_EPS   32
#define MAX_OPS   8192

typedef enum family {
    MESSAGE,
    PUT,
    GET,
    ATOMIC,
    FLUSH
} family_t;

typedef struct op {
    int ep;
    family_t family;
    size_t offset; /* Of its bytes in both of the endpoint's buffers */
    size_t length;
    bool in_progress; /* It owes a completion */
    bool failed;
    int completions;
    int arrivals;
} op_t;

typedef struct ep_state {
    int rank;
    int peer;
    bool created;
    bool exists;
    bool doomed; /* Its peer has gone, so errors are in order */
    bool cancelled;
    bool lossy; /* Its messages and bytes need not arrive */
    int errors;
    int queued; /* Pending requests */
} ep_state_t;

typedef struct ledger {
    bool duplicates; /* AM_DUP */
    ep_state_t eps[MAX_EPS];
    op_t ops[MAX_OPS];
    int op_count;
    char rule[16]; /* Of the first violation */
    char message[400];
} ledger_t;

/* The ranks share it. */
static ledger_t *ledger;

__attribute__((format(printf, 3, 4))) static bool
require(bool holds, const char *rule, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    if (!holds && (ledger->rule[0] == '\0')) {
        vsnprintf(ledger->message, sizeof(ledger->message), format, args);
        snprintf(ledger->rule, sizeof(ledger->rule), "%s", rule);
    }
    va_end(args);
    return holds;
}

/* Side 0 is the endpoint's own buffer, and side 1 the one at its peer. */
static uint8_t pattern(int ep, int side, size_t offset)
{
    return (((uint32_t)offset + (2 * ep + side) * 7919U) * 2654435761U) >> 24;
}

static bool is_message(const op_t *op, const uint8_t *data, size_t length)
{
    size_t same = 0;

    while ((op->length == length) && (same < length) &&
           (data[same] == pattern(op->ep, 0, op->offset + same))) {
        ++same;
    }
    return (op->length == length) && (same == length);
}

static void note_arrival(int ep, const void *data, size_t length)
{
    bool overtakes = false, repeats = false;

    for (op_t *op = ledger->ops; op < ledger->ops + ledger->op_count; ++op) {
        if ((op->ep != ep) || (op->family != MESSAGE)) {
            continue;
        }
        if ((op->arrivals == 0) && is_message(op, data, length)) {
            op->arrivals = 1;
            require(!overtakes || ledger->duplicates || ledger->eps[ep].lossy,
                    "AM-14", "a message of endpoint %d overtook another", ep);
            return;
        }
        overtakes |= op->arrivals == 0;
    }
    for (op_t *op = ledger->ops; op < ledger->ops + ledger->op_count; ++op) {
        repeats |= (op->ep == ep) && (op->family == MESSAGE) &&
                   is_message(op, data, length);
    }
    require(repeats && ledger->duplicates, "AM-13",
            repeats ? "a message of endpoint %d arrived twice (%zu bytes)" :
                      "a message arrived that endpoint %d did not send (%zu "
                      "bytes)",
            ep, length);
}

/* Whether the endpoint's operations before this one have completed. */
static bool are_complete(int ep, const op_t *end, bool flushes_too)
{
    for (const op_t *op = ledger->ops; op < end; ++op) {
        if ((op->ep == ep) && op->in_progress && (op->completions == 0) &&
            (flushes_too || (op->family != FLUSH))) {
            return false;
        }
    }
    return true;
}

static bool is_idle(int ep)
{
    return are_complete(ep, ledger->ops + ledger->op_count, true);
}

static bool is_troubled(int ep)
{
    return ledger->eps[ep].doomed || ledger->eps[ep].cancelled;
}

/* A flush of the endpoint has succeeded; it was called before `end`. */
static void note_flushed(int ep, const op_t *end, const char *rule)
{
    require(is_troubled(ep) || are_complete(ep, end, false), rule,
            "a flush finished before an operation of endpoint %d had completed",
            ep);
}

static void note_completion(op_t *op, bool failed)
{
    require(op->in_progress, "COMP-02",
            "a completion of endpoint %d ran without INPROGRESS", op->ep);
    require(++op->completions == 1, "COMP-03",
            "a completion of endpoint %d ran twice", op->ep);
    require(ledger->eps[op->ep].exists, "EP-10",
            "a completion ran after endpoint %d was destroyed", op->ep);
    require(!failed || is_troubled(op->ep), "COMP-05",
            "an operation failed on endpoint %d, whose peer is healthy",
            op->ep);
    op->failed = failed;
    if ((op->family == FLUSH) && !failed) {
        note_flushed(op->ep, op, "FLUSH-03");
    }
}

static void note_error(int ep)
{
    if (require((ep >= 0) && ledger->eps[ep].exists, "ERR-01",
                "the error handler ran for an endpoint that does not exist")) {
        require(is_troubled(ep), "ERR-02",
                "the error handler ran for endpoint %d, whose peer is healthy",
                ep);
        require(++ledger->eps[ep].errors == 1, "ERR-02",
                "the error handler ran twice for endpoint %d", ep);
    }
}

static bool has_delivered(int ep)
{
    for (const op_t *op = ledger->ops; op < ledger->ops + ledger->op_count;
         ++op) {
        if ((op->ep == ep) && (op->family == MESSAGE) && (op->arrivals == 0)) {
            return ledger->eps[ep].lossy;
        }
    }
    return true;
}

/* The rank has closed its iface, or exited. */
static void note_departure(int rank)
{
    for (ep_state_t *ep = ledger->eps; ep < ledger->eps + MAX_EPS; ++ep) {
        ep->lossy |= ((ep->rank == rank) || (ep->peer == rank)) && ep->created;
        ep->doomed |= (ep->peer == rank) && ep->created;
        ep->exists &= ep->rank != rank;
    }
}
