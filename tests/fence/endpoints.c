/* An iface fence between puts that take different endpoints to one peer. */
#include <uct-cts/region.h>

static cts_op_t form_with(cts_t *t, bool most_room)
{
    cts_op_t chosen = CTS_OP_NONE;

    CTS_FOR_OPS (t, op, CTS_EACH_PUT_FORM) {
        chosen = (most_room || (chosen == CTS_OP_NONE)) ? op : chosen;
    }
    return chosen;
}

static void start_put(cts_t *t, cts_call_t call, size_t length, uint64_t seed)
{
    cts_buffer_t *source = cts_local_buffer(t, call.op, length);

    cts_memory_fill(source->memory, source->data, length, seed, 0);
    call.local = cts_iov(source, 0, length);
    cts_call_post(&call);
}

static void across_endpoints(cts_t *t)
{
    cts_op_t slow = form_with(t, true), quick = form_with(t, false);
    size_t large =
            cts_fit(t, slow, (cts_instance(t)->full_tier ? 32 : 8) * CTS_MIB);
    size_t small         = cts_fit(t, quick, 8);
    cts_region_t *region = cts_region_sized(t, CTS_TARGET, large);
    uct_ep_h other       = cts_connect(t, cts_entity(t), cts_peer(t));
    uint64_t seed        = cts_seed(t);

    cts_transfer_flush(t);
    cts_barrier(t);
    if (cts_is(t, CTS_INITIATOR)) {
        start_put(t, (cts_call_t){slow, cts_ep(t), .region = region}, large,
                  ~seed);
        cts_check_ok("FENCE-01", uct_iface_fence(cts_entity(t)->iface, 0));
        start_put(t,
                  (cts_call_t){quick, other, .region = region,
                               .offset = large - small},
                  small, seed);
        cts_transfer_flush(t);
    }
    cts_barrier(t);
    if (cts_is(t, CTS_TARGET)) {
        const cts_memory_t *memory = region->buffer->memory;

        cts_await("FLUSH-01", "await-data", "the bytes of the first put",
                  cts_memory_scan(memory, cts_region_at(region, 0),
                                  large - small, ~seed, 0) == large - small);
        cts_await(NULL, "await-fenced-data",
                  "the bytes of the second put, on top of the first",
                  cts_memory_scan(memory, cts_region_at(region, large - small),
                                  small, seed, 0) == small);
    }
}

CTS_CASE(across_endpoints,
         .about = "A small put after an iface fence acts later than a large "
                  "one before it, on another endpoint.",
         .rules = "FENCE-07", .flags = CTS_ANY_MODE,
         .needs.any_op = CTS_EACH_PUT_FORM);
