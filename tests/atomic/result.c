/* The result of a fetch, where a wider store than its own would fault. */
#include <uct-cts/core.h>

static void result_at_edge(cts_t *t)
{
    cts_region_t *region = cts_region_sized(t, CTS_TARGET, sizeof(uint64_t));

    CTS_FOR_OPS (t, op, cts_is(t, CTS_INITIATOR) ? CTS_EACH_FETCH_ATOMIC : 0) {
        for (int at_end = 0; at_end < 2; ++at_end) {
            size_t width          = cts_op_info(op)->width;
            uct_completion_t comp = cts_counter(1);
            cts_buffer_t *result  = cts_buffer_create(
                     cts_entity(t),
                     &(cts_buffer_params_t){width,
                                            .alignment = at_end ? CTS_AT_END :
                                                                  CTS_AT_START});

            cts_context("%s", cts_op_info(op)->name);
            if (cts_call_post(&(cts_call_t){
                        op, cts_ep(t), cts_iov(result, 0, width),
                        .region = region, .comp = &comp}) == UCS_INPROGRESS) {
                cts_await("COMP-01", "await-completion",
                          "the completion of a fetch", comp.count == 0);
            }
            cts_buffer_check(result, NULL);
        }
    }
}

CTS_CASE(result_at_edge,
         .about = "A fetch touches no byte beside its result, which lies "
                  "against an inaccessible page.",
         .rules = "AMO-05", .flags = CTS_ANY_MODE,
         .needs.any_op = CTS_EACH_FETCH_ATOMIC);
