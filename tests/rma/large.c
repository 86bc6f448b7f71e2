/* Transfers of many megabytes, and small ones that far into a region. */
#include <uct-cts/process.h>
#include <uct-cts/steps.h>

#define FORM_RULES "RMA-01 RMA-02 RMA-03 RMA-04 RMA-05 RMA-06 "
#define FORMS      (CTS_EACH_PUT_FORM | CTS_EACH_GET_FORM)

#define LARGE ((32 * CTS_MIB) + 515)
#define HUGE  (CTS_BIT(32) + 4099)

static void transfer_once(cts_t *t, size_t length)
{
    cts_series_t *series = cts_series_open(t);

    CTS_SERIES_ADD(series, .length = cts_fit(t, cts_op(t), length),
                   .iovcnt = CTS_EXACTLY(1));
    cts_series_close(series);
}

static size_t limit_of(const cts_instance_t *instance)
{
    return cts_op_limits(&instance->resource->attr, instance->op).max;
}

static void large(cts_t *t)
{
    transfer_once(t, LARGE);
}

CTS_NEED("large-limit", "its limit is below 2 MiB",
         limit_of(instance) >= 2 * CTS_MIB);

CTS_CASE(large, .about = "One transfer of over 32 MiB moves intact.",
         .rules = FORM_RULES "RMA-07", .each = FORMS | CTS_EACH_MEMORY,
         .flags = CTS_ANY_MODE, .needs.also = "large-limit", .slow = 2);

static void require_room(cts_t *t, size_t length)
{
    const uct_md_attr_t *md = &cts_entity(t)->md_attr;
    size_t most = (md->cap.flags & UCT_MD_FLAG_REG)   ? md->cap.max_reg :
                  (md->cap.flags & UCT_MD_FLAG_ALLOC) ? md->cap.max_alloc :
                                                        SIZE_MAX;

    /* Both buffers, room for one copy between them, and some to spare. */
    if (cts_memory_available() / 3 < length) {
        cts_skip("low-memory", "needs %zu GiB of free memory",
                 (3 * length) >> 30);
    }
    if (most < length + CTS_MIB) {
        cts_skip("md-too-small", "the memory domain offers only %zu MiB",
                 most / CTS_MIB);
    }
    cts_barrier(t);
}

static void huge(cts_t *t)
{
    size_t length = cts_fit(t, cts_op(t), HUGE);

    require_room(t, length);
    transfer_once(t, length);
}

CTS_NEED("huge-limit", "its limit is below 2 GiB",
         limit_of(instance) > INT32_MAX);

CTS_CASE(huge,
         .about = "One transfer of over 2^32 bytes, or of the limit if that is "
                  "over 2^31, moves intact.",
         .rules = FORM_RULES "RMA-07", .each = FORMS,
         .flags      = CTS_FULL_TIER | CTS_ALONE | CTS_ANY_MODE,
         .needs.also = "huge-limit", .slow = 20);

/* Each operation at each power of two, and puts and gets across it. */
static void reach_up_to(cts_t *t, size_t farthest)
{
    cts_region_t *region = cts_region_sized(t, CTS_TARGET, farthest + CTS_KIB);
    uint64_t random      = cts_seed(t);

    CTS_FOR_OPS (t, op, FORMS | CTS_EACH_ATOMIC) {
        cts_transfer_params_t transfers[64];
        size_t length = cts_fit(t, op, 200), count = 0;

        for (size_t offset = 4 * CTS_KIB; offset <= farthest; offset *= 2) {
            uint64_t seed = cts_random(&random);

            transfers[count++] =
                    (cts_transfer_params_t){.op      = op,
                                            .region  = region,
                                            .offset  = offset,
                                            .length  = length,
                                            .seed    = seed,
                                            .initial = seed,
                                            .compare = seed,
                                            .value   = cts_random(&random)};
        }
        cts_series_run(t, transfers, count);
        for (size_t i = 0; i < count; ++i) {
            transfers[i].offset -= 64;
        }
        cts_series_run(t, transfers, count);
    }
}

static void far_offsets(cts_t *t)
{
    reach_up_to(t, 16 * CTS_MIB);
}

CTS_CASE(far_offsets,
         .about = "Each operation finds its place at offsets of up to 2^24 "
                  "bytes.",
         .rules = "RMA-08 RMA-07", .each = CTS_EACH_MEMORY,
         .flags = CTS_ANY_MODE, .needs.any_op = FORMS | CTS_EACH_ATOMIC);

static void huge_offsets(cts_t *t)
{
    require_room(t, HUGE);
    reach_up_to(t, CTS_BIT(32));
}

CTS_CASE(huge_offsets,
         .about = "Each operation finds its place at offsets of up to 2^32 "
                  "bytes.",
         .rules = "RMA-08 RMA-07",
         .flags = CTS_FULL_TIER | CTS_ALONE | CTS_ANY_MODE,
         .needs.any_op = FORMS | CTS_EACH_ATOMIC, .slow = 20);
