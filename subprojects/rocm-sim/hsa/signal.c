/*
 * Signals and the copy engine. A copy runs only when its signal has been polled
 * a few times, so a missing wait shows each time and not just by chance.
 */
#include "sim.h"

#include <stdlib.h>
#include <string.h>

#define POLLS_BEFORE_COPY 3

typedef struct copy {
    char *destination;
    const char *source;
    size_t length;
} copy_t;

typedef struct signal {
    hsa_signal_value_t value;
    unsigned polls_left; /* 0 if no copy is pending */
    copy_t copy;
} signal_t;

/* UCX does that as it closes an iface. */
static _Atomic bool has_destroyed_signal;

static signal_t *signal_of(hsa_signal_t signal)
{
    return (signal_t *)(uintptr_t)signal.handle;
}

static char *reach_or_fault(const char *address, size_t length)
{
    char *backing = sim_reach(address, length);

    if (backing == NULL) {
        sim_die("GPU memory access fault: %zu bytes at %p", length,
                (const void *)address);
    }
    return backing;
}

/* Host pages stay pinned while a copy that was accepted is in flight. */
static char *resolve(const char *address, size_t length)
{
    return ((uintptr_t)address & SIM_LOCKED_BIT) ?
                   (char *)((uintptr_t)address & ~SIM_LOCKED_BIT) :
                   reach_or_fault(address, length);
}

static bool is_between_gpus(const copy_t *copy)
{
    sim_region_t from, to;

    return sim_region_find(copy->source, 1, &from) &&
           sim_region_find(copy->destination, 1, &to) &&
           (from.owner != SIM_CPU) && (to.owner != SIM_CPU) &&
           (from.owner != to.owner);
}

static void run(copy_t copy)
{
    static __thread copy_t late;
    sim_fault_t fault = sim_settings()->fault;
    char *destination;

    if (fault == SIM_FAULT_EARLY_SIGNAL) {
        copy_t due = late;

        late = copy;
        copy = due;
    }
    if ((copy.length == 0) ||
        ((fault == SIM_FAULT_WRONG_GPU) && is_between_gpus(&copy))) {
        return;
    }
    destination = resolve(copy.destination, copy.length);
    memmove(destination, resolve(copy.source, copy.length),
            copy.length - ((fault == SIM_FAULT_DROP_BYTE) ||
                           ((fault == SIM_FAULT_SECOND_IFACE) &&
                            has_destroyed_signal)));
    if (fault == SIM_FAULT_EXTRA_BYTE) {
        destination[copy.length] = 0;
    }
}

hsa_status_t hsa_signal_create(hsa_signal_value_t value, uint32_t count,
                               const hsa_agent_t *consumers,
                               hsa_signal_t *signal)
{
    signal_t *fresh = calloc(1, sizeof(*fresh));

    if (fresh == NULL) {
        return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    }
    fresh->value   = value;
    signal->handle = (uintptr_t)fresh;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_signal_destroy(hsa_signal_t signal)
{
    has_destroyed_signal = true;
    free(signal_of(signal));
    return HSA_STATUS_SUCCESS;
}

void hsa_signal_store_screlease(hsa_signal_t signal, hsa_signal_value_t value)
{
    signal_of(signal)->value = value;
}

hsa_signal_value_t hsa_signal_load_scacquire(hsa_signal_t handle)
{
    signal_t *signal = signal_of(handle);

    if ((signal->polls_left > 0) && (--signal->polls_left == 0)) {
        run(signal->copy);
        --signal->value;
    }
    return signal->value;
}

/* The runtime may return before the condition holds, so the caller checks. */
hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t signal,
                                             hsa_signal_condition_t condition,
                                             hsa_signal_value_t value,
                                             uint64_t timeout,
                                             hsa_wait_state_t state)
{
    return hsa_signal_load_scacquire(signal);
}

hsa_status_t hsa_amd_memory_async_copy(void *destination, hsa_agent_t to,
                                       const void *source, hsa_agent_t from,
                                       size_t size, uint32_t dependency_count,
                                       const hsa_signal_t *dependencies,
                                       hsa_signal_t completion)
{
    signal_t *signal = signal_of(completion);

    if ((destination == NULL) || (source == NULL) || (dependency_count > 0) ||
        (signal->polls_left > 0)) {
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
    if ((to.handle == 0) || (from.handle == 0)) {
        return HSA_STATUS_ERROR_INVALID_AGENT;
    }
    if (size > 0) {
        reach_or_fault(destination, size);
        reach_or_fault(source, size);
    }
    signal->copy       = (copy_t){destination, source, size};
    signal->polls_left = POLLS_BEFORE_COPY;
    return HSA_STATUS_SUCCESS;
}

/* Blocks, takes any host memory, and has no seeded fault. */
hsa_status_t hsa_memory_copy(void *destination, const void *source, size_t size)
{
    char *to = sim_reach(destination, size), *from = sim_reach(source, size);

    memmove((to != NULL) ? to : destination, (from != NULL) ? from : source,
            size);
    return HSA_STATUS_SUCCESS;
}
