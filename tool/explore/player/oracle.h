/* The oracle records what has happened so far, and checks each event against
 * the rules. It makes no UCT call.
 */
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define MAX_RANKS 4
#define MAX_EPS   32
#define MAX_OPS   8192

typedef enum op_type {
    MESSAGE,
    PUT,
    GET,
    ATOMIC,
    FLUSH
} op_type_t;

typedef struct op {
    int ep;
    op_type_t type;
    size_t offset; /* Of its bytes in both of the endpoint's buffers */
    size_t length;
    bool in_progress; /* The call gave UCS_INPROGRESS */
    bool failed;
    int completions;
    int arrivals;
} op_t;

typedef struct ep_state {
    int rank;
    int peer;
    bool created;
    bool exists;
    bool peer_gone; /* Errors are allowed from then on */
    bool cancelled;
    bool lossy; /* Its messages and bytes need not arrive */
    int errors;
    int queued; /* Pending requests */
} ep_state_t;

typedef enum outcome {
    FAILED,
    CRASHED,
    TIMED_OUT
} outcome_t;

/* A broken rule. The members after the id are set only where they apply. */
typedef struct violation {
    outcome_t outcome;
    const char *rule;
    const char *id;
    const char *call; /* The call that gave a wrong status */
    bool has_status;
    int status;           /* The ucs_status_t of the call or callback */
    const char *callback; /* A callback of a connection manager */
    int signal;           /* The signal that killed a rank */
    char function[80];    /* The UCX function that logged */
} violation_t;

typedef struct oracle {
    bool duplicates; /* UCT_IFACE_FLAG_AM_DUP */
    ep_state_t eps[MAX_EPS];
    op_t ops[MAX_OPS];
    int op_count;
    _Atomic bool violated;
    violation_t violation; /* The first one */
    char message[400];
} oracle_t;

/* It is in memory that all ranks share. */
static oracle_t *oracle;

/* Records the violation unless the condition holds, and returns `holds`. */
__attribute__((format(printf, 3, 4))) static bool
check(bool holds, violation_t violation, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    if (!holds && !oracle->violated) {
        vsnprintf(oracle->message, sizeof(oracle->message), format, args);
        oracle->violation = violation;
        oracle->violated  = true;
    }
    va_end(args);
    return holds;
}

#define require(_holds, _rule, _id, ...) \
    check(_holds, (violation_t){FAILED, _rule, _id}, __VA_ARGS__)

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

static void record_arrival(int ep, const void *data, size_t length)
{
    bool overtakes = false, repeats = false;

    for (op_t *op = oracle->ops; op < oracle->ops + oracle->op_count; ++op) {
        if ((op->ep != ep) || (op->type != MESSAGE)) {
            continue;
        }
        if ((op->arrivals == 0) && is_message(op, data, length)) {
            op->arrivals = 1;
            require(!overtakes || oracle->duplicates || oracle->eps[ep].lossy,
                    "AM-14", "am-out-of-order",
                    "a message of endpoint %d overtook another", ep);
            return;
        }
        overtakes |= op->arrivals == 0;
    }
    for (op_t *op = oracle->ops; op < oracle->ops + oracle->op_count; ++op) {
        repeats |= (op->ep == ep) && (op->type == MESSAGE) &&
                   is_message(op, data, length);
    }
    require(repeats && oracle->duplicates, "AM-13",
            repeats ? "am-repeated" : "am-unexpected",
            repeats ? "a message of endpoint %d arrived twice (%zu bytes)" :
                      "a message arrived that endpoint %d did not send (%zu "
                      "bytes)",
            ep, length);
}

/* Whether the endpoint's operations before `end` have completed. */
static bool are_complete(int ep, const op_t *end, bool flushes_too)
{
    for (const op_t *op = oracle->ops; op < end; ++op) {
        if ((op->ep == ep) && op->in_progress && (op->completions == 0) &&
            (flushes_too || (op->type != FLUSH))) {
            return false;
        }
    }
    return true;
}

static bool may_fail(int ep)
{
    return oracle->eps[ep].peer_gone || oracle->eps[ep].cancelled;
}

/* A flush of the endpoint has succeeded; it was called before `end`. */
static void record_flush(int ep, const op_t *end, const char *rule)
{
    require(may_fail(ep) || are_complete(ep, end, false), rule,
            "flush-too-early",
            "a flush finished before an operation of endpoint %d had completed",
            ep);
}

static void record_completion(op_t *op, bool failed)
{
    require(op->in_progress, "COMP-02", "completion-unexpected",
            "a completion of endpoint %d ran without INPROGRESS", op->ep);
    require(++op->completions == 1, "COMP-03", "completion-repeated",
            "a completion of endpoint %d ran twice", op->ep);
    require(oracle->eps[op->ep].exists, "EP-10", "completion-after-destroy",
            "a completion ran after endpoint %d was destroyed", op->ep);
    require(!failed || may_fail(op->ep), "COMP-05", "completion-failed",
            "an operation failed on endpoint %d, whose peer is healthy",
            op->ep);
    op->failed = failed;
    if ((op->type == FLUSH) && !failed) {
        record_flush(op->ep, op, "FLUSH-03");
    }
}

static void record_error(int ep)
{
    if (require((ep >= 0) && oracle->eps[ep].exists, "ERR-01",
                "error-handler-unknown-ep",
                "the error handler ran for an endpoint that does not exist")) {
        require(may_fail(ep), "ERR-02", "healthy-peer-error",
                "the error handler ran for endpoint %d, whose peer is healthy",
                ep);
        ++oracle->eps[ep].errors;
    }
}

static bool has_delivered(int ep)
{
    for (const op_t *op = oracle->ops; op < oracle->ops + oracle->op_count;
         ++op) {
        if ((op->ep == ep) && (op->type == MESSAGE) && (op->arrivals == 0)) {
            return oracle->eps[ep].lossy;
        }
    }
    return true;
}

/* The rank has closed its iface, or exited. */
static void record_departure(int rank)
{
    for (ep_state_t *ep = oracle->eps; ep < oracle->eps + MAX_EPS; ++ep) {
        ep->lossy |= ((ep->rank == rank) || (ep->peer == rank)) && ep->created;
        ep->peer_gone |= (ep->peer == rank) && ep->created;
        ep->exists &= ep->rank != rank;
    }
}
