/* Graphs: the work of one stream, captured and played again. */
#include "sim.h"

#include <stdlib.h>

struct hipGraphExec {
    sim_queue_t nodes;
};

static void clear(sim_queue_t *nodes)
{
    while (nodes->first != NULL) {
        sim_work_t *node = nodes->first;

        nodes->first = node->next;
        free(node);
    }
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode)
{
    if ((stream == NULL) || (stream->capture != NULL)) {
        return hipErrorIllegalState;
    }
    stream->capture = calloc(1, sizeof(*stream->capture));
    return (stream->capture != NULL) ? hipSuccess : hipErrorOutOfMemory;
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph)
{
    *graph          = stream->capture;
    stream->capture = NULL;
    return (*graph != NULL) ? hipSuccess : hipErrorIllegalState;
}

hipError_t hipGraphDestroy(hipGraph_t graph)
{
    clear(&graph->nodes);
    free(graph);
    return hipSuccess;
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *exec, hipGraph_t graph,
                                        unsigned long long flags)
{
    hipError_t error = hipSuccess;

    *exec = calloc(1, sizeof(**exec));
    if (*exec == NULL) {
        return hipErrorOutOfMemory;
    }
    for (const sim_work_t *node                        = graph->nodes.first;
         (node != NULL) && (error == hipSuccess); node = node->next) {
        error = sim_queue_push(&(*exec)->nodes, node);
    }
    return error;
}

hipError_t hipGraphLaunch(hipGraphExec_t exec, hipStream_t stream)
{
    hipError_t error = hipSuccess;

    for (const sim_work_t *node                        = exec->nodes.first;
         (node != NULL) && (error == hipSuccess); node = node->next) {
        error = sim_stream_push(stream, node);
    }
    return error;
}

hipError_t hipGraphExecDestroy(hipGraphExec_t exec)
{
    clear(&exec->nodes);
    free(exec);
    return hipSuccess;
}
