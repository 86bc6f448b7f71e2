/* Puts and gets of each size move the right bytes, and no others. */
#include <uct-cts.h>

static void put_bounds(cts_t *t)
{
    cts_region_t *region = cts_region(t, CTS_TARGET);

    CTS_FOR_SIZES (t, length) {
        uint64_t seed = cts_seed(t) + length;

        if (cts_is(t, CTS_INITIATOR)) {
            cts_put_pattern(t, region, length, seed);
            cts_transfer_flush(t);
        }
        cts_barrier(t);
        if (cts_is(t, CTS_TARGET)) {
            /* A local flush does not promise that the bytes show yet. */
            cts_await_pattern(t, region, length, seed);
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
        uint64_t seed = cts_seed(t) + length;

        if (cts_is(t, CTS_TARGET)) {
            cts_place_pattern(region, length, seed);
        }
        cts_barrier(t);
        if (cts_is(t, CTS_INITIATOR)) {
            cts_get_pattern(t, region, length, seed);
        }
        cts_barrier(t);
        if (cts_is(t, CTS_TARGET)) {
            cts_await_pattern(t, region, length, seed);
        }
    }
}

CTS_CASE(get_bounds,
         .about = "A get fills its buffers, and changes no other byte on "
                  "either side.",
         .rules = "RMA-04 RMA-05 RMA-06 RMA-07 RMA-08",
         .each  = CTS_EACH_GET_FORM | CTS_EACH_MEMORY | CTS_EACH_SIZE_VARIANT |
                 CTS_EACH_QUEUE_VARIANT | CTS_EACH_FAILURE_VARIANT);
