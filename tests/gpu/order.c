/* When the bytes are in GPU memory: flush, fence, and what a kernel reads. */
#include "common.h"

#include <uct-cts/region.h>

/* Long enough for a copy engine, and to be in flight for a while. */
#define LONG   (32 * CTS_MIB)
#define ROUNDS 8

static void flush_by_param(cts_t *t)
{
    uct_completion_t flushed = cts_counter(1);
    ucs_status_t status;

    if (cts_param_is(t, "iface")) {
        cts_iface_flush(cts_entity(t));
    } else if (cts_param_is(t, "ep")) {
        cts_ep_flush(cts_ep(t));
    } else {
        cts_await("FLUSH-03", "await-flush-accepted",
                  "the flush to be accepted",
                  (status = uct_ep_flush(cts_ep(t), 0, &flushed)) !=
                          UCS_ERR_NO_RESOURCE);
        cts_check("FLUSH-03", "wrong-status", !UCS_STATUS_IS_ERR(status),
                  "the flush gave %s", cts_status_fact(status));
        cts_await("FLUSH-03", "await-flush-completion", "the flush to complete",
                  (status == UCS_OK) || (flushed.count == 0));
    }
}

static void check_landed(cts_t *t, const char *rule, const gpu_link_t *link,
                         uint64_t seed)
{
    cts_barrier_idle(t);
    if (link->destination != NULL) {
        gpu_check_landed(t, rule, link->destination, seed);
    }
}

static void flush(cts_t *t)
{
    gpu_link_t link       = gpu_link(t, gpu_length(t, LONG / 8));
    uct_completion_t done = cts_counter(1);

    gpu_link_fill(&link, cts_seed(t));
    cts_barrier(t);
    if (cts_is(t, CTS_INITIATOR)) {
        bool in_progress;

        link.call.comp = &done;
        in_progress    = cts_call_post(&link.call) == UCS_INPROGRESS;
        flush_by_param(t);
        cts_expect("GPU-11", "flush-early", !in_progress || (done.count == 0),
                   "the flush succeeded with the operation still in flight");
        cts_await("COMP-01", "await-completion", "the completion",
                  !in_progress || (done.count == 0));
    }
    check_landed(t, "GPU-11", &link, cts_seed(t));
}

CTS_CASE(flush, .area = GPU_AREA,
         .about = "Each kind of flush waits for a copy on the GPU.",
         .rules = "GPU-11 FLUSH-03 FLUSH-04", .each = EACH_RMA_ZCOPY,
         .params = "iface ep ep_completion", .flags = CTS_NEEDS_GPU);

static void kernel_reads(cts_t *t)
{
    const char *lack = cts_gpu_lacks_kernels(cts_gpu(t));
    size_t length    = gpu_length(t, CTS_MIB);
    gpu_link_t link;

    if (lack != NULL) {
        cts_skip("no-kernels", "%s", lack);
    }
    if (length < CTS_KERNEL_MIN_LENGTH) {
        cts_skip("short-for-kernel",
                 "the longest transfer is too short for a kernel");
    }
    link = gpu_link(t, length);

    /* Each round's check loads the destination into the GPU's caches, so the
     * next round would see stale bytes. */
    for (uint64_t round = 0; round < ROUNDS; ++round) {
        uint64_t seed = cts_mix(cts_seed(t), round);

        cts_context("round %ju", (uintmax_t)round);
        gpu_link_fill(&link, seed);
        cts_barrier(t);
        if (cts_is(t, CTS_INITIATOR)) {
            cts_call_post(&link.call);
            cts_transfer_flush(t);
        }
        check_landed(t, "GPU-12", &link, seed);
    }
}

CTS_NEED("gpu-destination", "no kernel reads this destination",
         !((instance->op == CTS_PUT_ZCOPY) ? instance->remote : instance->local)
                  ->host_access);

CTS_CASE(kernel_reads, .area = GPU_AREA,
         .about = "After a flush, a kernel reads the new data and not what it "
                  "had cached.",
         .rules = "GPU-12 GPU-11", .each = EACH_RMA_ZCOPY | CTS_EACH_MEMORY,
         .flags = CTS_NEEDS_GPU, .needs.also = "gpu-destination");

/* A long and a short put may take different ways: a copy engine and the CPU, or
 * two streams. So the short one comes from the host, where that is possible. */
static void put_long_then_short(cts_t *t, cts_call_t call, size_t length)
{
    bool from_host =
            cts_memory_can_be_local(cts_resource(t), call.op, &cts_host_memory);
    cts_buffer_t *tail = cts_buffer_create(
            cts_entity(t),
            &(cts_buffer_params_t){
                    .length = length,
                    .memory = from_host ? NULL : cts_instance(t)->local});
    uct_completion_t done = cts_counter(2);

    cts_memory_fill(tail->memory, tail->data, length, cts_seed(t) + 1, 0);
    call.comp = &done;
    cts_call_post(&call);
    cts_check_ok("FENCE-01", cts_param_is(t, "ep") ?
                                     uct_ep_fence(call.ep, 0) :
                                     uct_iface_fence(cts_entity(t)->iface, 0));
    call.offset = call.local.length - length;
    call.local  = cts_iov(tail, 0, length);
    cts_call_post(&call);
    cts_transfer_flush(t);
}

static void fence(cts_t *t)
{
    size_t length = gpu_length(t, LONG), short_length = gpu_length(t, 256);
    gpu_link_t link = gpu_link(t, length);

    if (cts_is(t, CTS_INITIATOR)) {
        gpu_link_fill(&link, cts_seed(t));
        put_long_then_short(t, link.call, short_length);
    }
    cts_barrier(t);
    if (cts_is(t, CTS_TARGET)) {
        const cts_memory_t *memory = link.destination->memory;
        size_t offset              = length - short_length;
        cts_buffer_t end           = *link.destination;

        end.data   = (uint8_t *)end.data + offset;
        end.length = short_length;
        cts_check(NULL, "fence-order",
                  !gpu_lands_at_once(t) ||
                          (cts_memory_scan(memory, end.data, end.length,
                                           cts_seed(t), offset) < end.length),
                  "the short put overtook the long one before the fence");
        gpu_await(NULL, &end, cts_seed(t) + 1);
    }
}

CTS_CASE(fence, .area = GPU_AREA,
         .about = "A short put after a fence does not overtake a long one.",
         .rules = "FENCE-02 FENCE-04", .each = CTS_BIT(CTS_PUT_ZCOPY),
         .params = "ep iface", .flags = CTS_NEEDS_GPU);
