#include "common.h"

#include <semaphore.h>
#include <stdlib.h>

struct gpu_gate {
    sem_t reached;
    sem_t opened;
};

static void stop_at_gate(void *arg)
{
    gpu_gate_t *gate = arg;

    sem_post(&gate->reached);
    /* It fails only if a signal interrupts it. */
    while (sem_wait(&gate->opened) != 0) {
    }
}

gpu_gate_t *gpu_gate_create(cts_t *t)
{
    const char *lack = cts_gpu_lacks_graphs(cts_gpu(t));
    gpu_gate_t *gate;

    if (lack != NULL) {
        cts_skip("no-graphs", "%s", lack);
    }
    gate = cts_alloc(sizeof(*gate));
    sem_init(&gate->reached, 0, 0);
    sem_init(&gate->opened, 0, 0);
    return gate;
}

void gpu_gate_add(gpu_gate_t *gate, cts_gpu_stream_t *stream)
{
    cts_gpu_stream_call(stream, stop_at_gate, gate);
}

void gpu_gate_await(gpu_gate_t *gate)
{
    cts_await(NULL, "await-gpu-stream", "the stream to reach the transfer",
              sem_trywait(&gate->reached) == 0);
}

void gpu_gate_open(gpu_gate_t *gate)
{
    sem_post(&gate->opened);
}

void gpu_gate_destroy(gpu_gate_t *gate)
{
    sem_destroy(&gate->reached);
    sem_destroy(&gate->opened);
    free(gate);
}
