/* Buffers that a transport might wrongly take for a special case. */
#include <uct-cts/process.h>
#include <uct-cts/region.h>
#include <uct-cts/steps.h>

#define FORMS (CTS_EACH_PUT_FORM | CTS_EACH_GET_FORM)

static void play(cts_t *t, const cts_transfer_params_t *transfer)
{
    if (cts_is(t, CTS_TARGET)) {
        cts_target_prepare(t, transfer);
    }
    cts_barrier(t);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_transfer_run(t, transfer);
        cts_transfer_flush(t);
    }
    cts_barrier(t);
    if (cts_is(t, CTS_TARGET)) {
        cts_target_await(t, transfer);
    }
}

static void repeated(cts_t *t)
{
    cts_region_t *region = cts_region_sized(t, CTS_TARGET, 32 * CTS_KIB);

    CTS_FOR_OPS (t, op, CTS_EACH_OP & ~CTS_EACH_AM_FORM) {
        bool is_atomic = cts_op_info(op)->op_type == CTS_ATOMIC;

        for (size_t length = 8; length <= (is_atomic ? 8 : region->length);
             length *= 16) {
            uint64_t seed                  = cts_mix(cts_seed(t), length + op);
            cts_transfer_params_t transfer = {.op      = op,
                                              .region  = region,
                                              .length  = cts_fit(t, op, length),
                                              .seed    = seed,
                                              .initial = seed,
                                              .compare = seed,
                                              .value   = cts_mix(seed, 1)};

            play(t, &transfer);
            play(t, &transfer);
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
        play(t,
             &(cts_transfer_params_t){.region = region,
                                      .offset = offset,
                                      .length = cts_fit(t, cts_op(t), length),
                                      .seed   = cts_mix(cts_seed(t), length),
                                      .alignment = CTS_AT_START,
                                      .iovcnt    = CTS_EXACTLY(1)});
    }
}

static const char *is_under_a_page(const cts_instance_t *instance)
{
    return (cts_op_limits(&instance->resource->attr, instance->op).max <
            cts_page_size()) ?
                   "the limit is less than a page" :
                   NULL;
}

CTS_CASE(whole_pages,
         .about = "Whole pages, up to 1 MiB, move intact between page-aligned "
                  "addresses.",
         .rules = "RMA-08 RMA-01 RMA-02 RMA-03 RMA-04 RMA-05 RMA-06",
         .each = FORMS, .flags = CTS_ANY_MODE, .unmet = is_under_a_page);

typedef struct errand {
    cts_t *t;
    const cts_transfer_params_t *transfer; /* NULL once it is accepted */
    bool asked;
} errand_t;

static bool has_run(errand_t *errand)
{
    if ((errand->transfer != NULL) &&
        cts_transfer_try_start(errand->t, errand->transfer)) {
        errand->transfer = NULL;
    }
    return errand->transfer == NULL;
}

static ucs_status_t on_errand(void *arg, void *data, size_t length,
                              unsigned flags)
{
    ((errand_t *)arg)->asked = true;
    has_run(arg);
    return UCS_OK;
}

static void from_handler(cts_t *t)
{
    cts_region_t *region = cts_region_sized(t, CTS_TARGET, CTS_KIB);
    cts_op_t asks        = cts_op_first(&cts_entity(t)->attr, CTS_EACH_AM_FORM);
    static errand_t errand;

    cts_check_ok("AM-09", uct_iface_set_am_handler(cts_entity(t)->iface, 1,
                                                   on_errand, &errand, 0));
    CTS_FOR_OPS (t, op, CTS_EACH_OP & ~CTS_EACH_AM_FORM) {
        uint64_t seed           = cts_mix(cts_seed(t), op);
        cts_transfer_params_t p = {.op      = op,
                                   .region  = region,
                                   .length  = cts_fit(t, op, 200),
                                   .seed    = seed,
                                   .initial = seed,
                                   .compare = seed,
                                   .value   = cts_mix(seed, 1)};

        cts_barrier(t);
        if (cts_is(t, CTS_TARGET)) {
            cts_target_prepare(t, &p);
        }
        cts_barrier(t);
        errand = (errand_t){t, cts_is(t, CTS_INITIATOR) ? &p : NULL};
        cts_barrier_idle(t);
        if (cts_is(t, CTS_TARGET)) {
            cts_transfer_run(
                    t, &(cts_transfer_params_t){
                               .op = asks, .id = 1, .length = sizeof(seed)});
        }
        if (cts_is(t, CTS_INITIATOR)) {
            cts_await(NULL, "await-message",
                      "a message, and the operation that it asks for",
                      errand.asked && has_run(&errand));
            cts_transfer_flush(t);
        }
        cts_barrier(t);
        if (cts_is(t, CTS_TARGET)) {
            cts_target_await(t, &p);
        }
    }
}

static const char *lacks_messages(const cts_instance_t *instance)
{
    return (cts_op_first(&instance->resource->attr, CTS_EACH_AM_FORM) ==
            CTS_OP_NONE) ?
                   "lacks active messages" :
                   NULL;
}

CTS_CASE(from_handler,
         .about = "A message handler can put, get and apply atomics.",
         .rules = "AM-20", .flags = CTS_ANY_MODE,
         .needs.iface  = UCT_IFACE_FLAG_CB_SYNC,
         .needs.any_op = CTS_EACH_OP & ~CTS_EACH_AM_FORM,
         .unmet        = lacks_messages);
