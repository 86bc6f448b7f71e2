/*
 * The internal case that plays a sequence. Its one rank is the controller, and
 * forks the sequence's ranks itself.
 */
#include "explore/sequence.h"

#include "model/registry.h"

#include <uct-cts/gpu.h>
#include <uct-cts/internal.h>

/* Each part uses those before it. */
/* clang-format off */
#include "explore/player/oracle.h"
#include "explore/player/controller.h"
#include "explore/player/buffers.h"
#include "explore/player/operations.h"
#include "explore/player/iface_calls.h"
#include "explore/player/iface_steps.h"
#include "explore/player/cm_calls.h"
#include "explore/player/cm_steps.h"
/* clang-format on */

_Static_assert(((int)CSWAP64 == (int)CTS_CSWAP64) &&
                       (MAX_EPS == CTS_SEQUENCE_EPS) &&
                       (MAX_RANKS == CTS_SEQUENCE_RANKS),
               "the player's constants are the suite's");

#define STEP_FUNCTION(_name, _word, _fields) step_##_word,

static const action_t step_functions[] = {CTS_STEP_KINDS(STEP_FUNCTION)};

static void convert(const cts_sequence_t *sequence, bool for_cm, step_t *steps)
{
    (steps++)->play = for_cm ? start_managers : start_ifaces;
    for (const cts_step_t *s = sequence->steps;
         s < sequence->steps + sequence->count; ++s) {
        *steps++ = (step_t){step_functions[s->kind],
                            (int)s->ep,
                            (int)s->rank,
                            (int)s->peer,
                            (int)s->op,
                            s->length,
                            (int)s->count};
    }
    steps->play = for_cm ? finish_managers : finish_ifaces;
}

static void end_with(const violation_t *violation)
{
    static const cts_status_t statuses[] = {[FAILED]    = CTS_FAIL,
                                            [CRASHED]   = CTS_CRASH,
                                            [TIMED_OUT] = CTS_TIMEOUT};

    if (violation->call != NULL) {
        cts_fact("call", "%s", violation->call);
    }
    if (violation->callback != NULL) {
        cts_fact("callback", "%s", violation->callback);
    }
    if (violation->has_status) {
        cts_fact("status", "%s", cts_ucs_name(violation->status));
    }
    if (violation->signal != 0) {
        cts_fact("signal", "%s", cts_signal_name(violation->signal));
    }
    if (violation->function[0] != '\0') {
        cts_fact("function", "%s", violation->function);
    }
    cts_end_case(statuses[violation->outcome], violation->rule, violation->id,
                 "%s", oracle->message);
}

/* The arguments are lines: the wait timeout, the address to listen on, any
 * number of NAME=VALUE for the environment, an empty line and the sequence. */
static void play_sequence(cts_t *t)
{
    const cts_resource_t *resource = cts_resource(t);
    static char *text;
    static step_t steps[CTS_STEPS_MAX + 3];
    static script_t to_play;
    double wait_timeout;
    cts_sequence_t sequence;
    const char *address, *error;

    text         = cts_format("%s", cts_arguments(t));
    wait_timeout = strtod(strsep(&text, "\n"), NULL);
    address      = strsep(&text, "\n");
    for (char *line; (line = strsep(&text, "\n"))[0] != '\0';) {
        putenv(line);
    }
    error = cts_sequence_parse(text, &sequence);
    if (error != NULL) {
        cts_broken("line %s", error);
    }
    memory   = cts_instance(t)->local;
    pack_key = cts_key_packer_of(resource);
    convert(&sequence, resource->resource_type == CTS_RESOURCE_CM, steps);

    to_play = (script_t){resource->component, resource->md, resource->tl,
                         resource->device,    address,      (int)sequence.ranks,
                         wait_timeout,        steps};
    if (!play(&to_play)) {
        end_with(&oracle->violation);
    }
}

CTS_CASE(play_sequence, .area = "explore", .rules = "SEQ-01 SEQ-02",
         .setup = CTS_SETUP_NOTHING, .flags = CTS_INTERNAL | CTS_FORKS,
         .ranks = 1);
