/* Keys to GPU allocations, and what becomes of them as the memory changes. */
#include "common.h"

#include <uct-cts/process.h>
#include <uct-cts/ranks.h>
#include <uct-cts/region.h>
#include <uct-cts/steps.h>

#define WHOLE  (4 * CTS_MIB)
#define PART   ((64 * CTS_KIB) + 1)
#define CYCLES 6

/* Puts a pattern into the target's registered part, or gets it from there, with
 * a fresh key. */
static void transfer_part(cts_t *t, const cts_buffer_t *part, size_t length,
                          uint64_t seed)
{
    if (cts_is(t, CTS_TARGET)) {
        if (cts_op(t) == CTS_GET_ZCOPY) {
            cts_memory_fill(part->memory, part->data, length, seed, 0);
        }
        cts_region_export(t, cts_entity(t), part, 0);
    }
    if (cts_is(t, CTS_INITIATOR)) {
        cts_region_t *region =
                cts_region_import(t, cts_entity(t), NULL, cts_peer(t));

        cts_transfer_run(t, &(cts_transfer_params_t){.region = region,
                                                     .length = length,
                                                     .seed   = seed});
        cts_transfer_flush(t);
        cts_region_close(region);
    }
    cts_barrier(t);
    if (cts_is(t, CTS_TARGET)) {
        gpu_check_landed(t, NULL, part, seed);
    }
}

static void key_offsets(cts_t *t)
{
    size_t length          = gpu_length(t, PART);
    const size_t offsets[] = {0, 1, 4095, (2 * CTS_MIB) - 7, WHOLE - length};
    cts_buffer_t whole = {0}, part = {0};

    if (cts_is(t, CTS_TARGET)) {
        whole = gpu_allocate(cts_instance(t)->remote, WHOLE);
    }
    for (size_t i = 0; i < CTS_COUNT(offsets); ++i) {
        cts_context("key of offset %zu", offsets[i]);
        if (cts_is(t, CTS_TARGET)) {
            part = gpu_register(t, &whole, offsets[i], length);
        }
        transfer_part(t, &part, length, cts_seed(t) + i);
        if (cts_is(t, CTS_TARGET)) {
            gpu_deregister(t, &part);
            cts_memory_set(whole.memory, part.data, length, whole.guard);
            cts_check("RMA-07", "stray-write",
                      cts_memory_scan_byte(whole.memory, whole.data, WHOLE,
                                           whole.guard) == WHOLE,
                      "a byte outside the registered part changed");
        }
    }
    if (cts_is(t, CTS_TARGET)) {
        gpu_free(&whole);
    }
}

CTS_CASE(key_offsets, .area = GPU_AREA,
         .about = "The key of a part of an allocation reaches just that part.",
         .rules = "GPU-07 RMA-07", .each = EACH_RMA_ZCOPY,
         .flags = CTS_NEEDS_GPU, .needs.also = "registration");

static void address_reuse(cts_t *t)
{
    /* An allocation is followed by an equal, a larger and a smaller one. */
    static const size_t sizes[] = {WHOLE,     WHOLE, WHOLE, 2 * WHOLE,
                                   2 * WHOLE, WHOLE, WHOLE};
    size_t length               = gpu_length(t, PART);
    cts_buffer_t whole = {0}, part = {0};
    bool reused = false;

    for (size_t i = 0; i < CTS_COUNT(sizes); ++i) {
        cts_context("allocation %zu", i + 1);
        if (cts_is(t, CTS_TARGET)) {
            uintptr_t before = (uintptr_t)whole.data;

            whole = gpu_allocate(cts_instance(t)->remote, sizes[i]);
            part  = gpu_register(t, &whole, sizes[i] - length, length);
            reused |= (uintptr_t)whole.data == before;
        }
        transfer_part(t, &part, length, cts_seed(t) + i);
        if (cts_is(t, CTS_TARGET)) {
            gpu_deregister(t, &part);
            gpu_free(&whole);
        }
    }
    if (cts_is(t, CTS_TARGET) && !reused) {
        cts_skip("address-not-reused",
                 "the runtime never gave the same address twice");
    }
}

CTS_CASE(address_reuse, .area = GPU_AREA,
         .about = "A new key to an address that was freed reaches the new "
                  "memory, not a mapping of the old.",
         .rules = "GPU-08", .each = EACH_RMA_ZCOPY, .flags = CTS_NEEDS_GPU,
         .needs.also = "registration");

/* The memory is gone, so each call may fail. None may crash or hang. */
static void use_dead_key(cts_t *t, const cts_key_t *key)
{
    cts_entity_t *entity = cts_entity(t);
    cts_transfer_t *transfer;
    uct_rkey_bundle_t bundle;
    cts_region_t region;
    ucs_status_t status;

    cts_context("first use of the key");
    cts_context_fact("step", "first-use");
    entity->errors.expected = true;
    cts_log_allow();
    if (uct_rkey_unpack(entity->component, key->packed, &bundle) != UCS_OK) {
        return;
    }
    region   = (cts_region_t){NULL, key->address, key->length, bundle.rkey};
    transfer = cts_transfer_create(
            t, &(cts_transfer_params_t){.region    = &region,
                                        .length    = key->length,
                                        .unchecked = true});
    cts_await("GPU-09", "await-answer",
              "the operation to be accepted or to fail",
              (status = cts_transfer_try(transfer)) != UCS_ERR_NO_RESOURCE);
    cts_await("GPU-09", "await-completion", "the operation to complete",
              (status != UCS_OK) || transfer->done);
    cts_transfer_free(transfer);
    cts_check_ok("MD-17", uct_rkey_release(entity->component, &bundle));
}

static void dead_key(cts_t *t)
{
    size_t length = gpu_length(t, PART);
    cts_buffer_t whole, part;
    cts_key_t key;

    if (cts_is(t, CTS_INITIATOR)) {
        cts_oob_recv(t, cts_peer(t), &key, sizeof(key));
        if (cts_param_is(t, "owner_gone")) {
            cts_await_exit(t, cts_peer(t));
        }
        use_dead_key(t, &key);
        return;
    }
    whole = gpu_allocate(cts_instance(t)->remote, WHOLE);
    part  = gpu_register(t, &whole, 0, length);
    cts_key_pack(cts_entity(t), &part, &key);
    if (cts_param_is(t, "owner_gone")) {
        cts_oob_send(t, cts_peer(t), &key, sizeof(key));
        cts_exit(t);
    }
    gpu_deregister(t, &part);
    gpu_free(&whole);
    cts_oob_send(t, cts_peer(t), &key, sizeof(key));
}

CTS_NEED("gpu-transport", "needs a transport that maps the peer's GPU memory",
         cts_resource_is_gpu(resource));

CTS_CASE(dead_key, .area = GPU_AREA,
         .about = "A process survives using a key whose memory has been freed, "
                  "or whose owner has gone.",
         .rules = "GPU-09", .each = EACH_RMA_ZCOPY,
         .params = "freed owner_gone", .flags = CTS_NEEDS_GPU | CTS_NEEDS_PEER,
         .needs.md   = UCT_MD_FLAG_NEED_RKEY,
         .needs.also = "gpu-transport registration");

static void run_cycle(cts_t *t, uint64_t seed)
{
    cts_entity_t *entity       = cts_entity_open(cts_resource(t), NULL);
    cts_buffer_params_t params = {.length = gpu_length(t, PART),
                                  .memory = cts_instance(t)->remote,
                                  .remote = true};
    cts_transfer_params_t put  = {.entity = entity,
                                  .ep     = cts_connect(t, entity, cts_peer(t)),
                                  .length = params.length,
                                  .seed   = seed};
    cts_buffer_t *own          = cts_buffer_create(entity, &params);

    cts_region_export(t, entity, own, cts_peer(t));
    put.region = cts_region_import(t, entity, NULL, cts_peer(t));
    cts_transfer_run(t, &put);
    cts_iface_flush(entity);
    cts_region_close(put.region);
    cts_barrier(t);
    gpu_await("GPU-06", own, seed);
    cts_barrier_idle(t);
    cts_entity_close(entity);
    cts_barrier_idle(t);
}

/* A GPU runtime adds to its pools and its heap now and then, so only growth by
 * one in every cycle counts as a leak. */
static void check_growth(const char *what, size_t before, size_t after)
{
    cts_expect("GPU-16", "steady-leak", after < before + CYCLES,
               "%s grew from %zu to %zu in %d cycles", what, before, after,
               CYCLES);
}

static void cycles(cts_t *t)
{
    cts_usage_t before, after;

    run_cycle(t, cts_seed(t));
    before = cts_usage();
    for (unsigned i = 1; i <= CYCLES; ++i) {
        run_cycle(t, cts_seed(t) + i);
    }
    after = cts_usage();
    check_growth("file descriptors", before.descriptors, after.descriptors);
    check_growth("threads", before.threads, after.threads);
    check_growth("shared mappings", before.shared_mappings,
                 after.shared_mappings);
}

CTS_CASE(cycles, .area = GPU_AREA,
         .about = "Connecting, moving GPU memory and closing leaks nothing.",
         .rules = "GPU-16", .each = CTS_BIT(CTS_PUT_ZCOPY),
         .setup = CTS_SETUP_NOTHING, .flags = CTS_NEEDS_GPU | CTS_CONNECTS);
