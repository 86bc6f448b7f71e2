/*
 * The internal case that plays a sequence. Its one rank is the director, and
 * forks the sequence's ranks itself, exactly as a reproducer does.
 */
#include "explore/trial.h"
#include "rank/rank.h"

#include "explore/player/ledger.h"

#include "explore/player/stage.h"

#include "explore/player/buffers.h"

#include "explore/player/operations.h"

#include "explore/player/iface_acts.h"

#include "explore/player/iface_steps.h"

#include "explore/player/cm_acts.h"

#include "explore/player/cm_steps.h"

_Static_assert(((int)CSWAP64 == (int)CTS_CSWAP64) &&
                       (MAX_EPS == CTS_SEQUENCE_EPS) &&
                       (MAX_RANKS == CTS_SEQUENCE_RANKS),
               "the player and the suite count alike");

#define STEP_FUNCTION(_name, _word, _fields) step_##_word,

static const action_t step_functions[] = {CTS_STEP_KINDS(STEP_FUNCTION)};
static const cts_memory_t *gpu_memory;

static int alloc_on_gpu(void **data, size_t size)
{
    *data = (gpu_memory->absent() == NULL) ? gpu_memory->alloc(size) : NULL;
    return *data == NULL;
}

static int copy_with_gpu(void *to, const void *from, size_t size, int kind)
{
    gpu_memory->copy(to, from, size);
    return 0;
}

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

static cts_status_t status_of(const char *message)
{
    if (strstr(message, " died: ") != NULL) {
        return CTS_CRASH;
    }
    return (strstr(message, "gave up waiting") ||
            strstr(message, " is stuck")) ?
                   CTS_TIMEOUT :
                   CTS_FAIL;
}

/* The arguments are lines for the environment, an empty line and the sequence.
 */
static void play_sequence(cts_t *t)
{
    const cts_resource_t *resource = cts_resource(t);
    static char *text;
    step_t steps[CTS_STEPS_MAX + 3] = {0};
    char address[CTS_NAME_MAX];
    cts_sequence_t sequence;
    const char *error;

    text = cts_format("%s", cts_arguments(t));
    for (char *line; (line = strsep(&text, "\n"))[0] != '\0';) {
        putenv(line);
    }
    error = cts_sequence_parse(text, &sequence);
    if (error != NULL) {
        cts_broken("line %s", error);
    }
    if (cts_instance(t)->local != &cts_host_memory) {
        gpu_memory = cts_instance(t)->local;
        gpu.alloc  = alloc_on_gpu;
        gpu.copy   = copy_with_gpu;
    }
    convert(&sequence, resource->resource_type == CTS_RESOURCE_CM, steps);
    cts_trial_address(resource, address, sizeof(address));

    if (!play(&(script_t){resource->component, resource->md, resource->tl,
                          resource->device, address, (int)sequence.ranks,
                          t->task->wait_timeout, steps})) {
        cts_end(status_of(ledger->message), ledger->rule, "%s",
                ledger->message);
    }
}

CTS_CASE(play_sequence, .area = "explore", .rules = "SEQ-01 SEQ-02",
         .setup = CTS_SETUP_NOTHING, .flags = CTS_INTERNAL | CTS_FORKS,
         .ranks = 1);
