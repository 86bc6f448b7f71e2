/* Moving bytes to, from, within and between GPUs. */
#include "common.h"

#include <ucs/config/parser.h>
#include <uct-cts/config.h>
#include <uct-cts/region.h>

#define MAX_THRESHOLD (8 * CTS_MIB)

/* Past the 1024 signals of the ROCm transports, and the usual send queues. */
#define MANY 1200

static void transfer(cts_t *t, cts_region_t *region, size_t length,
                     uint64_t seed)
{
    cts_transfer_params_t p = {.region = region,
                               .offset =
                                       cts_region_offset(region, length, seed),
                               .length = length,
                               .seed   = seed};

    if (cts_is(t, CTS_TARGET)) {
        cts_target_prepare(t, &p);
    }
    cts_barrier(t);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_transfer_run(t, &p);
        cts_transfer_flush(t);
    }
    cts_barrier(t);
    if (cts_is(t, CTS_TARGET)) {
        cts_target_await(t, &p);
    }
}

/* The value of a setting, or the given one if the transport has no such key. */
static size_t threshold(cts_t *t, const char *key, size_t otherwise)
{
    const char *text = cts_entity_setting(cts_entity(t), key);
    size_t value;

    return ((text != NULL) && ucs_config_sscanf_memunits(text, &value, NULL)) ?
                   CTS_MIN(value, MAX_THRESHOLD) :
                   otherwise;
}

static void thresholds(cts_t *t)
{
    /* Without such settings, try the limits of a driver: CUDA copies at most 64
     * KiB inline. */
    const size_t limits[] = {cts_limits(t).min, threshold(t, "D2H_THRESH", 256),
                             threshold(t, "H2D_THRESH", 64 * CTS_KIB)};
    size_t most = CTS_MAX(limits[0], CTS_MAX(limits[1], limits[2])) + 4;
    cts_region_t *region = cts_region_sized(t, CTS_TARGET, most + 64);
    uint64_t random      = cts_seed(t);

    for (size_t i = 0; i < CTS_COUNT(limits); ++i) {
        for (size_t length = limits[i] - CTS_MIN(limits[i], 4);
             length <= limits[i] + 4; ++length) {
            if (length == gpu_length(t, length)) {
                cts_context("length %zu", length);
                transfer(t, region, length, cts_random(&random));
            }
        }
    }
}

CTS_CASE(thresholds, .area = GPU_AREA,
         .about = "Lengths around min_zcopy and the copy thresholds arrive, in "
                  "each direction between host and GPU.",
         .rules = "GPU-06 RMA-07 RMA-12", .flags = CTS_NEEDS_GPU,
         .each = EACH_RMA_ZCOPY | CTS_BIT(CTS_PUT_SHORT) |
                 CTS_BIT(CTS_GET_SHORT) | CTS_EACH_MEMORY);

static void between_gpus(cts_t *t)
{
    cts_gpu_t *gpu  = cts_gpu(t);
    unsigned count  = cts_gpu_count(gpu);
    uint64_t random = cts_seed(t);

    if (count < 2) {
        cts_skip("one-gpu", "needs two GPUs that can access each other");
    }
    for (unsigned other = 1; other < count; ++other) {
        cts_region_t *region;

        cts_gpu_select(gpu, cts_is(t, CTS_TARGET) ? other : 0);
        region = cts_region(t, CTS_TARGET);
        cts_gpu_select(gpu, cts_is(t, CTS_INITIATOR) ? 0 : other);
        CTS_FOR_SIZES (t, length) {
            cts_context("GPUs 0 and %u", other);
            transfer(t, region, length, cts_random(&random));
        }
    }
}

CTS_CASE(between_gpus, .area = GPU_AREA,
         .about = "The first GPU's memory moves to and from each other GPU's.",
         .rules = "GPU-06 RMA-07", .each = EACH_RMA_ZCOPY,
         .flags = CTS_NEEDS_GPU);

CTS_NEED("optional-memh", "the memory domain needs a handle",
         !(resource->md_attr.cap.flags & UCT_MD_FLAG_NEED_MEMH));
CTS_NEED("local-host-memory", "the memory domain takes no host memory",
         cts_memory_can_be_local(resource, instance->op, &cts_host_memory));

/* A transport that pins host memory as it goes must not take a range for one
 * that it has pinned before. */
static void sliding_host_buffer(cts_t *t)
{
    size_t length        = gpu_length(t, 2 * CTS_MIB);
    cts_region_t *region = cts_region_sized(t, CTS_TARGET, length);
    cts_buffer_t host    = gpu_allocate(&cts_host_memory, 4 * CTS_MIB);

    for (size_t offset = 0; offset <= 8192; offset += 4096) {
        uct_iov_t iov = cts_iov(&host, offset, length);
        uint64_t seed = cts_seed(t) + offset;

        cts_context("source at offset %zu of its buffer", offset);
        cts_context_fact("offset", "%zu", offset);
        if (cts_is(t, CTS_INITIATOR)) {
            cts_pattern_fill(iov.buffer, length, seed, 0);
            cts_call_post(&(cts_call_t){.op     = cts_op(t),
                                        .ep     = cts_ep(t),
                                        .local  = iov,
                                        .region = region});
            cts_transfer_flush(t);
        }
        cts_barrier(t);
        if (cts_is(t, CTS_TARGET)) {
            cts_target_await(t, &(cts_transfer_params_t){.region = region,
                                                         .length = length,
                                                         .seed   = seed});
        }
        cts_barrier(t);
    }
    gpu_free(&host);
}

CTS_CASE(sliding_host_buffer, .area = GPU_AREA,
         .about = "Puts of one length from overlapping, unregistered host "
                  "ranges each carry their own bytes.",
         .rules = "GPU-06 RMA-11", .each = CTS_BIT(CTS_PUT_ZCOPY),
         .flags      = CTS_NEEDS_GPU,
         .needs.also = "optional-memh local-host-memory");

static void post_many(cts_t *t, cts_call_t call, size_t length)
{
    uct_completion_t done = cts_counter(1);
    uint8_t *start        = call.local.buffer;

    call.comp         = &done;
    call.local.length = length;
    for (size_t i = 0; i < MANY; ++i) {
        ucs_status_t status;

        cts_context("operation %zu, with %d in flight", i + 1, done.count - 1);
        cts_context_fact("in_flight", "%d", done.count - 1);
        call.offset       = i * length;
        call.local.buffer = start + call.offset;
        ++done.count;
        cts_log_allow();
        cts_await("GPU-10", "await-accepted",
                  "a refused operation to be accepted",
                  (status = cts_call(&call)) != UCS_ERR_NO_RESOURCE);
        cts_log_forbid();
        cts_check("GPU-10", "wrong-status", !UCS_STATUS_IS_ERR(status),
                  "the call gave %s", cts_status_fact(status));
        done.count -= status == UCS_OK;
    }
    cts_context_clear();
    cts_await("COMP-01", "await-completion", "all completions",
              done.count == 1);
    cts_check_ok("COMP-05", done.status);
    cts_transfer_flush(t);
}

static void many_in_flight(cts_t *t)
{
    size_t length   = gpu_length(t, 512);
    gpu_link_t link = gpu_link(t, MANY * length);

    gpu_link_fill(&link, cts_seed(t));
    cts_barrier(t);
    if (cts_is(t, CTS_INITIATOR)) {
        post_many(t, link.call, length);
    }
    cts_barrier(t);
    if (link.destination != NULL) {
        gpu_await("GPU-10", link.destination, cts_seed(t));
    }
}

CTS_CASE(many_in_flight, .area = GPU_AREA,
         .about = "More operations than a signal pool holds are posted without "
                  "progress, and all arrive.",
         .rules = "GPU-10 COMP-01", .each = EACH_RMA_ZCOPY,
         .flags = CTS_NEEDS_GPU,
         /* So that puts this short are asynchronous too. */
         .config = CTS_SETTINGS({"H2D_THRESH", "0", CTS_MISSING_IGNORED}));
