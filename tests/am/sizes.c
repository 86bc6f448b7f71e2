/* Active messages of each size arrive whole. */
#include <uct-cts.h>

static void sizes(cts_t *t)
{
    CTS_FOR_SIZES (t, length) {
        uint64_t seed = cts_seed(t) + length;

        if (cts_is(t, CTS_INITIATOR)) {
            cts_send_pattern(t, length, seed);
        }
        if (cts_is(t, CTS_TARGET)) {
            cts_await_message(t, length, seed);
        }
    }
}

CTS_CASE(sizes,
         .about = "A message of each boundary size arrives once and intact.",
         .rules = "AM-01 AM-02 AM-04 AM-06 AM-03 AM-13",
         .each  = CTS_EACH_AM_FORM | CTS_EACH_MEMORY | CTS_EACH_SIZE_VARIANT);
