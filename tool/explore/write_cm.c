/* Writes the steps for a connection manager, as player/cm_steps.h plays them.
 */
#include "explore/program.h"
#include "explore/run.h"

#include <stdlib.h>

typedef struct side {
    unsigned rank;
    bool is_dialled;
    bool exists;
    bool peer_is_gone;
    bool has_called; /* A client has sent its request; a server has been
                        notified */
    bool is_answered;
    bool is_rejected;
    bool has_disconnected;
} side_t;

typedef struct writer {
    FILE *out;
    side_t sides[CTS_SEQUENCE_EPS];
    bool listens[CTS_SEQUENCE_RANKS];
} writer_t;

/* The call follows the event, which need not come if the peer has gone. */
static void write_after(writer_t *w, unsigned n, const char *event,
                        const char *call)
{
    const side_t *side = &w->sides[n];

    if (side->peer_is_gone) {
        LINE(w, "ON(%u) if (SOON(%u, %s)) %s;", side->rank, n, event, call);
    } else {
        LINE(w,
             "ON(%1$u) { AWAIT(side[%2$u].%3$s); OK(side[%2$u].status); "
             "OK(%4$s); }",
             side->rank, n, event, call);
    }
}

/* A request must be answered before its listener is destroyed. */
static void write_unlisten(writer_t *w, unsigned rank)
{
    for (unsigned n = 1; w->listens[rank] && (n < CTS_SEQUENCE_EPS); n += 2) {
        side_t *side = &w->sides[n];

        if (side->is_dialled && (side->rank == rank) && !side->is_answered) {
            side->peer_is_gone = side[-1].peer_is_gone = true;
            LINE(w,
                 "ON(%1$u) if (SOON(%2$u, requested)) "
                 "uct_listener_reject(listener, side[%2$u].request);",
                 rank, n);
            side->is_answered = true;
        }
    }
    if (w->listens[rank]) {
        LINE(w, "ON(%u) uct_listener_destroy(listener), listener = NULL;",
             rank);
    }
    w->listens[rank] = false;
}

static void write_drop(writer_t *w, unsigned n)
{
    w->sides[n ^ 1].peer_is_gone = true;
    if (w->sides[n].exists) {
        LINE(w,
             "ON(%1$u) if (side[%2$u].ep) uct_ep_destroy(side[%2$u].ep), "
             "side[%2$u].destroyed = true;",
             w->sides[n].rank, n);
    }
    w->sides[n].exists = false;
}

static void write_call(writer_t *w, const cts_step_t *step)
{
    static const char *const forms[][2] = {
            [CTS_STEP_REQUEST] = {"resolved", "send_request(%u)"},
            [CTS_STEP_ACCEPT]  = {"requested", "accept_request(%u)"},
            [CTS_STEP_REJECT] =
                    {"requested",
                     "uct_listener_reject(listener, side[%u].request)"},
            [CTS_STEP_NOTIFY]     = {"connected",
                                     "uct_cm_client_ep_conn_notify(side[%u].ep)"},
            [CTS_STEP_DISCONNECT] = {"connected",
                                     "uct_ep_disconnect(side[%u].ep, 0)"}};
    side_t *side = &w->sides[step->ep];
    char *call   = cts_format(forms[step->kind][1], step->ep);

    write_after(w, step->ep, forms[step->kind][0], call);
    free(call);
    side->exists |= step->kind == CTS_STEP_ACCEPT;
    side->is_rejected |= step->kind == CTS_STEP_REJECT;
    side->is_answered |= side->exists || side->is_rejected;
    side->has_disconnected |= step->kind == CTS_STEP_DISCONNECT;
    side->has_called |= step->kind == CTS_STEP_REQUEST;
    w->sides[step->ep | 1].has_called |= step->kind == CTS_STEP_NOTIFY;
}

static void write_step(writer_t *w, const cts_step_t *step, const char *address)
{
    if (step->kind == CTS_STEP_LISTEN) {
        LINE(w, "ON(%u) listen_on(\"%s\", on_request);", step->rank, address);
        w->listens[step->rank] = true;
    } else if (step->kind == CTS_STEP_UNLISTEN) {
        write_unlisten(w, step->rank);
    } else if (step->kind == CTS_STEP_DIAL) {
        LINE(w, "ON(%u) OK(dial(%u, %u));", step->rank, step->ep, step->peer);
        w->sides[step->ep]     = (side_t){step->rank, true, true};
        w->sides[step->ep + 1] = (side_t){step->peer, true};
    } else if (step->kind == CTS_STEP_DROP) {
        write_drop(w, step->ep);
    } else {
        write_call(w, step);
    }
}

static void write_callbacks_due(writer_t *w, unsigned n)
{
    const side_t *own = &w->sides[n], *other = &w->sides[n ^ 1];
    bool is_client = n % 2 == 0;

    if (own->has_called && !own->peer_is_gone &&
        (!is_client || other->is_answered)) {
        LINE(w,
             "ON(%1$u) { AWAIT(side[%2$u].connected); EXPECT(side[%2$u].status "
             "== %3$s); }",
             own->rank, n, other->is_rejected ? "UCS_ERR_REJECTED" : "UCS_OK");
    } else if (own->has_called && own->peer_is_gone && is_client) {
        LINE(w,
             "ON(%1$u) AWAIT(side[%2$u].connected || side[%2$u].status != "
             "UCS_OK);",
             own->rank, n);
    }
    if (w->sides[n | 1].has_called &&
        (other->has_disconnected || own->peer_is_gone)) {
        LINE(w,
             "ON(%1$u) if (SOON(%2$u, connected)) "
             "AWAIT(side[%2$u].disconnected);",
             own->rank, n);
    }
}

void cts_write_cm_steps(FILE *out, const cts_dut_t *dut,
                        const cts_sequence_t *sequence)
{
    char address[CTS_NAME_MAX];
    writer_t w = {out};

    cts_explore_address(&dut->resource, address, sizeof(address));
    LINE(&w, "ON_EACH open_manager();");
    for (unsigned i = 0; i < sequence->count; ++i) {
        write_step(&w, &sequence->steps[i], address);
    }
    LINE(&w, "/* The callbacks that are due must come. */");
    for (unsigned n = 0; n < CTS_SEQUENCE_EPS; ++n) {
        if (w.sides[n].exists) {
            write_callbacks_due(&w, n);
        }
    }
    for (unsigned n = 0; n < CTS_SEQUENCE_EPS; ++n) {
        write_drop(&w, n);
    }
    for (unsigned rank = 0; rank < sequence->ranks; ++rank) {
        write_unlisten(&w, rank);
    }
    LINE(&w, "ON_EACH uct_cm_close(cm);");
}
