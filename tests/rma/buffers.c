/* Buffers that a transport might wrongly take for a special case. */
#include <uct-cts/process.h>
#include <uct-cts/region.h>
#include <uct-cts/steps.h>

#define FORMS (CTS_EACH_PUT_FORM | CTS_EACH_GET_FORM)

static cts_transfer_params_t transfer_of(cts_t *t, cts_op_t op,
                                         cts_region_t *region, size_t length,
                                         uint64_t seed)
{
    return (cts_transfer_params_t){.op      = op,
                                   .region  = region,
                                   .length  = cts_fit(t, op, length),
                                   .seed    = seed,
                                   .initial = seed,
                                   .compare = seed,
                                   .value   = cts_mix(seed, 1)};
}

static void repeated(cts_t *t)
{
    cts_region_t *region = cts_region_sized(t, CTS_TARGET, 32 * CTS_KIB);

    CTS_FOR_OPS (t, op, CTS_EACH_OP & ~CTS_EACH_AM_FORM) {
        bool is_atomic = cts_op_info(op)->op_type == CTS_ATOMIC;

        for (size_t length = 8; length <= (is_atomic ? 8 : region->length);
             length *= 16) {
            cts_transfer_params_t transfer = transfer_of(
                    t, op, region, length, cts_mix(cts_seed(t), length + op));

            cts_series_run(t, &transfer, 1);
            cts_series_run(t, &transfer, 1);
        }
    }
}

CTS_CASE(repeated,
         .about = "An operation that equals the last has its effect again, "
                  "after the owner has undone the first.",
         .rules = "RMA-01 RMA-02 RMA-03 RMA-04 RMA-05 RMA-06 AMO-02 AMO-03 "
                  "AMO-04",
         .flags = CTS_ANY_MODE,
         .needs.any_op = CTS_EACH_OP & ~CTS_EACH_AM_FORM);

static void whole_pages(cts_t *t)
{
    size_t page          = cts_page_size(),
           longest       = CTS_MIN(cts_limits(t).max, CTS_MIB);
    cts_region_t *region = cts_region_with(
            t, CTS_TARGET,
            &(cts_buffer_params_t){longest + page, .alignment = CTS_AT_START});
    size_t offset = -region->address % page;

    /* Beyond a few pages, the multiples of a sixteenth of the longest. */
    for (size_t length = page; length <= longest;
         length += (length < CTS_MIB / 16) ? page : CTS_MIB / 16) {
        cts_transfer_params_t pages = transfer_of(t, cts_op(t), region, length,
                                                  cts_mix(cts_seed(t), length));

        pages.offset    = offset;
        pages.alignment = CTS_AT_START;
        pages.iovcnt    = CTS_EXACTLY(1);
        cts_series_run(t, &pages, 1);
    }
}

CTS_NEED("page-limit", "the limit is less than a page",
         cts_op_limits(&resource->attr, instance->op).max >= cts_page_size());

CTS_CASE(whole_pages,
         .about = "Whole pages, up to 1 MiB, move intact between page-aligned "
                  "addresses.",
         .rules = "RMA-08 RMA-01 RMA-02 RMA-03 RMA-04 RMA-05 RMA-06",
         .each = FORMS, .flags = CTS_ANY_MODE, .needs.also = "page-limit");

/* An operation that the initiator starts when a message am_op for it. */
typedef struct request {
    cts_t *t;
    const cts_transfer_params_t *transfer; /* NULL once it is accepted */
    bool asked;
} request_t;

static bool is_started(request_t *request)
{
    if ((request->transfer != NULL) &&
        cts_transfer_try_start(request->t, request->transfer)) {
        request->transfer = NULL;
    }
    return request->transfer == NULL;
}

static ucs_status_t on_request(void *arg, void *data, size_t length,
                               unsigned flags)
{
    ((request_t *)arg)->asked = true;
    is_started(arg);
    return UCS_OK;
}

static void from_handler(cts_t *t)
{
    cts_region_t *region = cts_region_sized(t, CTS_TARGET, CTS_KIB);
    cts_op_t am_op       = cts_op_first(&cts_entity(t)->attr, CTS_EACH_AM_FORM);
    static CTS_PER_JOB request_t request;

    cts_check_ok("AM-09", uct_iface_set_am_handler(cts_entity(t)->iface, 1,
                                                   on_request, &request, 0));
    CTS_FOR_OPS (t, op, CTS_EACH_OP & ~CTS_EACH_AM_FORM) {
        cts_transfer_params_t p =
                transfer_of(t, op, region, 200, cts_mix(cts_seed(t), op));

        cts_barrier(t);
        if (cts_is(t, CTS_TARGET)) {
            cts_target_prepare(t, &p);
        }
        cts_barrier(t);
        request = (request_t){t, cts_is(t, CTS_INITIATOR) ? &p : NULL};
        cts_barrier_idle(t);
        if (cts_is(t, CTS_TARGET)) {
            cts_transfer_run(
                    t, &(cts_transfer_params_t){.op     = am_op,
                                                .id     = 1,
                                                .length = sizeof(uint64_t)});
        }
        if (cts_is(t, CTS_INITIATOR)) {
            cts_await(NULL, "await-message",
                      "a message, and the operation that it am_op for",
                      request.asked && is_started(&request));
            cts_transfer_flush(t);
        }
        cts_barrier(t);
        if (cts_is(t, CTS_TARGET)) {
            cts_target_await(t, &p);
        }
    }
}

CTS_CASE(from_handler,
         .about = "A message handler can put, get and apply atomics.",
         .rules = "AM-20", .flags = CTS_ANY_MODE,
         .needs.iface  = UCT_IFACE_FLAG_CB_SYNC,
         .needs.any_op = CTS_EACH_OP & ~CTS_EACH_AM_FORM,
         .needs.also   = "active-messages");
