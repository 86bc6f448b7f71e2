/* Each atomic operation computes the right value. */
#include <uct-cts.h>

static void values(cts_t *t)
{
    cts_transfer_params_t atomic = {.region  = cts_region(t, CTS_TARGET),
                                    .initial = 0xc,
                                    .value   = 0xa,
                                    .compare = 0xc};

    if (cts_is(t, CTS_TARGET)) {
        cts_prepare(t, &atomic);
    }
    cts_barrier(t);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_run(t, &atomic);
        cts_flush(t);
    }
    cts_barrier(t);
    if (cts_is(t, CTS_TARGET)) {
        cts_await_effect(t, &atomic);
    }
}

CTS_CASE(values,
         .about = "An atomic operation leaves and fetches the right value.",
         .rules = "AMO-02 AMO-03 AMO-04",
         .each  = CTS_EACH_ATOMIC | CTS_EACH_MEMORY);
