/*
 * The model of the contract that says which steps are legal next. It does not
 * depend on how the calls turn out; what must then hold is in player/oracle.h.
 */
#ifndef CTS_MODEL_H
#define CTS_MODEL_H

#include "explore/sequence.h"

/* What one sequence may post, so that it stays quick. */
#define CTS_MODEL_BYTES (48 * CTS_MIB)
#define CTS_MODEL_OPS   6000

typedef enum cts_model_state {
    CTS_MODEL_UNUSED,
    CTS_MODEL_DIALLED,
    CTS_MODEL_REQUESTED,
    CTS_MODEL_ACCEPTED,
    CTS_MODEL_REJECTED,
    CTS_MODEL_CONNECTED
} cts_model_state_t;

typedef struct cts_model_ep {
    cts_model_state_t state;
    unsigned rank;
    unsigned peer;
    bool exists;
    bool paired;
    bool busy;      /* It may have operations in flight */
    bool queued;    /* It may have pending requests */
    bool peer_gone; /* It will get an error or nothing */
    bool stalled;   /* The other end is cancelled, and not yet destroyed */
    bool finished;  /* Cancelled, disconnected, or left by a peer unnoticed */
} cts_model_ep_t;

typedef struct cts_model {
    const cts_resource_t *resource;
    unsigned ranks;
    struct {
        bool exited;
        bool closed;
        bool keeping;
        bool listening;
    } rank[CTS_SEQUENCE_RANKS];
    cts_model_ep_t eps[CTS_SEQUENCE_EPS];
    size_t bytes;
    size_t ops;
} cts_model_t;

/* Each rank starts with its iface or connection manager open. */
cts_model_t cts_model_start(const cts_resource_t *resource, unsigned ranks);

/* Applies a legal step and returns NULL. For an illegal step it returns the
 * reason, and leaves the model unchanged. */
const char *cts_model_step(cts_model_t *model, const cts_step_t *step);

/* Removes the steps that are not legal, such as after another was removed. */
void cts_model_remove_illegal(const cts_resource_t *resource,
                              cts_sequence_t *sequence);

#endif
