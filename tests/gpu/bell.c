#include "common.h"

static void ring(void *bell)
{
    *(gpu_bell_t *)bell = true;
}

void gpu_require_graphs(cts_t *t)
{
    const char *lack = cts_gpu_lacks_graphs(cts_gpu(t));

    if (lack != NULL) {
        cts_skip("no-graphs", "%s", lack);
    }
}

void gpu_bell_add(gpu_bell_t *bell, cts_gpu_stream_t *stream)
{
    cts_gpu_stream_call(stream, ring, (void *)bell);
}

void gpu_bell_await(gpu_bell_t *bell)
{
    cts_await(NULL, "await-gpu-stream", "the stream to reach the transfer",
              *bell);
    *bell = false;
}
