/*
 * Operations that a GPU's kernel issues through UCT's device API. A batch is a
 * list of them, which the threads of one kernel share out.
 */
#ifndef UCT_CTS_KERNEL_H
#define UCT_CTS_KERNEL_H

#include <uct-cts/gpu.h>
#include <uct-cts/kernel_params.h>

CTS_EXPORT_BEGIN

typedef struct cts_batch cts_batch_t;

/* NULL if the instance's transport and this build can do that, else why not. */
const char *cts_batch_unmet(const cts_instance_t *instance);

/* Skips the case if the module with the kernels was not built. */
cts_batch_t *cts_batch_create(cts_gpu_t *gpu, cts_entity_t *entity);
void cts_batch_destroy(cts_batch_t *batch);

/* Takes the call's endpoint, local range, region, offset and value. All calls
 * come before the first launch. */
void cts_batch_add(cts_batch_t *batch, const cts_call_t *call);

/* The kernel waits for each operation to complete, but not for ever. */
void cts_batch_launch(cts_batch_t *batch, cts_gpu_stream_t *stream,
                      const cts_kernel_params_t *params);

/* When the stream is idle: the first status other than UCS_OK that a
 * launch has met. UCS_INPROGRESS means that a completion never came. */
ucs_status_t cts_batch_status(cts_batch_t *batch);

CTS_EXPORT_END
#endif
