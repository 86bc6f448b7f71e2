/* Puts and gets of each size move the right bytes, and no others. */
#include <uct-cts/region.h>

/* Some seeds put the transfer at the region's first bytes, and some at its
 * last. */
static cts_transfer_params_t transfer_of(cts_t *t, cts_region_t *region,
                                         size_t length)
{
    uint64_t seed = cts_seed(t) + length;

    return (cts_transfer_params_t){
            .region = region,
            .offset = cts_region_offset(region, length, seed),
            .length = length,
            .seed   = seed};
}

static void put_bounds(cts_t *t)
{
    cts_region_t *region = cts_region(t, CTS_TARGET);

    CTS_FOR_SIZES (t, length) {
        cts_transfer_params_t put = transfer_of(t, region, length);

        if (cts_is(t, CTS_INITIATOR)) {
            cts_transfer_start(t, &put);
            cts_transfer_flush(t);
        }
        cts_barrier(t);
        if (cts_is(t, CTS_TARGET)) {
            /* A local flush does not promise that the bytes show yet. */
            cts_target_await(t, &put);
        }
        cts_barrier(t);
    }
}

CTS_CASE(put_bounds,
         .about = "A put changes its destination and no other byte.",
         .rules = "RMA-01 RMA-02 RMA-03 RMA-07 RMA-08",
         .each  = CTS_EACH_PUT_FORM | CTS_EACH_MEMORY | CTS_EACH_SIZE_VARIANT |
                 CTS_EACH_QUEUE_VARIANT | CTS_EACH_FAILURE_VARIANT);

static void get_bounds(cts_t *t)
{
    cts_region_t *region = cts_region(t, CTS_TARGET);

    CTS_FOR_SIZES (t, length) {
        cts_transfer_params_t get = transfer_of(t, region, length);

        if (cts_is(t, CTS_TARGET)) {
            cts_target_prepare(t, &get);
        }
        cts_barrier(t);
        if (cts_is(t, CTS_INITIATOR)) {
            cts_transfer_run(t, &get);
        }
        cts_barrier(t);
        if (cts_is(t, CTS_TARGET)) {
            cts_target_await(t, &get);
        }
    }
}

CTS_CASE(get_bounds,
         .about = "A get fills its buffers, and changes no other byte on "
                  "either side.",
         .rules = "RMA-04 RMA-05 RMA-06 RMA-07 RMA-08",
         .each  = CTS_EACH_GET_FORM | CTS_EACH_MEMORY | CTS_EACH_SIZE_VARIANT |
                 CTS_EACH_QUEUE_VARIANT | CTS_EACH_FAILURE_VARIANT);
