/* Long streams of small puts and gets. */
#include <uct-cts/sweep.h>

#define WINDOW 256

/* Copies a buffer in small chunks. It goes backwards, so that no chunk mends
 * what the one before it wrote past its end. */
static void copy_in_chunks(cts_t *t, cts_buffer_t *local, cts_region_t *region,
                           size_t longest)
{
    uct_completion_t comp = cts_inflight_counter();
    cts_call_t call       = {.op     = cts_op(t),
                             .ep     = cts_ep(t),
                             .region = region,
                             .offset = region->length,
                             .comp   = &comp};
    size_t shortest       = cts_fit(t, call.op, 1);
    uint64_t random       = cts_seed(t);

    for (size_t count = 1; call.offset > 0; ++count) {
        size_t length = (call.offset < longest + shortest) ?
                                shortest :
                                cts_random_in(&random, shortest, longest);

        call.offset -= CTS_MIN(length, call.offset);
        call.local = cts_iov(local, call.offset, length);
        if (cts_call_post(&call) == UCS_INPROGRESS) {
            ++comp.count;
        }
        if ((count % WINDOW == 0) || (call.offset == 0)) {
            cts_await("COMP-01", "await-completion",
                      "the completions of the chunks", comp.count <= 1);
            cts_check_equal("COMP-01", "completion-count", comp.count, 1);
            cts_check_ok("COMP-05", comp.status);
        }
    }
    cts_transfer_flush(t);
}

static void stream(cts_t *t)
{
    size_t shortest             = cts_fit(t, cts_op(t), 1),
           longest              = cts_fit(t, cts_op(t), shortest + 14);
    size_t length               = cts_long_count(t) * (shortest + longest) / 2;
    cts_transfer_params_t whole = {
            .region = cts_region_sized(t, CTS_TARGET, length),
            .length = length,
            .seed   = cts_seed(t)};
    bool is_get = cts_op_info(cts_op(t))->op_type == CTS_GET;

    if (cts_is(t, CTS_TARGET)) {
        cts_target_prepare(t, &whole);
    }
    cts_barrier(t);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_buffer_t *local = cts_local_buffer(t, cts_op(t), length);
        const char *wrong;

        if (!is_get) {
            cts_memory_fill(local->memory, local->data, length, whole.seed, 0);
        }
        copy_in_chunks(t, local, whole.region, longest);
        wrong = cts_memory_diagnose(local->memory, local->data, length,
                                    whole.seed, 0);
        cts_check(is_get ? NULL : "RMA-07", "wrong-data", wrong == NULL,
                  "in the local buffer, %s", wrong);
        cts_buffer_free(local);
    }
    cts_barrier(t);
    if (cts_is(t, CTS_TARGET)) {
        cts_target_await(t, &whole);
    }
}

CTS_CASE(stream,
         .about = "Each of more than 2^16 small operations moves its bytes, "
                  "and counts once on a shared completion.",
         .rules = "RMA-01 RMA-02 RMA-03 RMA-04 RMA-05 RMA-06 RMA-07 COMP-01 "
                  "COMP-04",
         .each  = CTS_EACH_PUT_FORM | CTS_EACH_GET_FORM | CTS_EACH_MEMORY,
         .flags = CTS_ANY_MODE, .slow = 4);
