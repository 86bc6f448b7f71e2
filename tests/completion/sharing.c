/* One handle for many operations, at once or one after the other. */
#include <uct-cts/process.h>
#include <uct-cts/region.h>
#include <uct-cts/steps.h>

#define COMPLETING \
    (CTS_EACH_ZCOPY | CTS_BIT(CTS_GET_BCOPY) | CTS_BIT(CTS_FETCH_ADD32) | \
     CTS_BIT(CTS_FETCH_ADD64) | CTS_BIT(CTS_CSWAP32) | CTS_BIT(CTS_CSWAP64))

#define ENDPOINTS 3
#define OPS       48
#define SLOT      (8 * CTS_KIB)

/* Operations of mixed kinds, each with memory of its own on both sides. */
typedef struct batch {
    cts_t *t;
    uct_completion_t comp;
    cts_transfer_params_t ops[OPS];
    cts_buffer_t *locals[OPS];
    size_t posted;
    size_t checked;
    unsigned callbacks;
    bool in_call;
    bool in_flight;
} batch_t;

static CTS_PER_JOB batch_t batch;

static bool reads(const cts_transfer_params_t *params)
{
    return cts_op_info(params->op)->op_type >= CTS_GET;
}

/* Messages keep to one endpoint, because only there are they in order. */
static void plan_batch(cts_t *t, unsigned endpoints)
{
    cts_region_t *region =
            cts_region_sized(t, CTS_TARGET, OPS * (SLOT + CTS_KIB));
    uct_ep_h eps[ENDPOINTS] = {cts_ep(t)};
    uint64_t random         = cts_seed(t);

    for (unsigned i = 1; i < endpoints; ++i) {
        eps[i] = cts_connect(t, cts_entity(t), cts_peer(t));
    }
    batch = (batch_t){t};
    for (size_t i = 0; i < OPS; ++i) {
        cts_transfer_params_t *params = &batch.ops[i];

        params->op     = cts_op_draw(t, COMPLETING, &random);
        params->ep     = eps[(params->op == CTS_AM_ZCOPY) ? 0 : i % endpoints];
        params->region = region;
        params->offset = i * (SLOT + CTS_KIB);
        params->length =
                cts_fit(t, params->op, cts_random_in(&random, 8, SLOT));
        params->seed    = cts_random(&random);
        params->initial = params->compare = cts_random(&random);
        params->value                     = cts_random(&random);
        if (cts_is(t, CTS_INITIATOR)) {
            batch.locals[i] = cts_local_buffer(t, params->op, params->length);
        }
        if (cts_is(t, CTS_TARGET)) {
            cts_target_prepare(t, params);
        }
    }
    cts_barrier(t);
}

/* One call of the next operation. */
static ucs_status_t try_next(uct_completion_t *comp)
{
    const cts_transfer_params_t *params = &batch.ops[batch.posted];
    const cts_buffer_t *local           = batch.locals[batch.posted];
    cts_call_t call                     = {params->op,
                                           params->ep,
                                           cts_iov(local, 0, params->length),
                                           .region  = params->region,
                                           .offset  = params->offset,
                                           .value   = params->value,
                                           .compare = params->compare,
                                           .comp    = comp};
    ucs_status_t status;

    if (!reads(params)) {
        cts_memory_fill(local->memory, local->data, params->length,
                        params->seed, 0);
    }
    batch.in_call = true;
    status        = cts_call(&call);
    batch.in_call = false;
    cts_check(NULL, "wrong-status",
              !UCS_STATUS_IS_ERR(status) || (status == UCS_ERR_NO_RESOURCE),
              "%s gave %s", cts_op_info(params->op)->name,
              cts_status_fact(status));
    batch.posted += status != UCS_ERR_NO_RESOURCE;
    return status;
}

static bool holds_result(const cts_transfer_params_t *params,
                         cts_buffer_t *local)
{
    size_t width = cts_op_info(params->op)->width;

    if (cts_op_info(params->op)->op_type == CTS_ATOMIC) {
        return cts_region_load(&(cts_region_t){.buffer = local}, 0, width) ==
               (params->initial & (UINT64_MAX >> (64 - (8 * width))));
    }
    return cts_memory_scan(local->memory, local->data, params->length,
                           params->seed, 0) == params->length;
}

/* All that was posted is complete: checks what was read, and overwrites what
 * was sent. */
static void check_completed(void)
{
    for (; batch.checked < batch.posted; ++batch.checked) {
        const cts_transfer_params_t *params = &batch.ops[batch.checked];

        cts_check(NULL, "completion-early",
                  holds_result(params, batch.locals[batch.checked]),
                  "the handle completed before its %s had finished",
                  cts_op_info(params->op)->name);
        cts_buffer_free(batch.locals[batch.checked]);
    }
}

static void finish_batch(cts_t *t)
{
    cts_transfer_flush(t);
    cts_barrier(t);
    for (size_t i = 0; cts_is(t, CTS_TARGET) && (i < OPS); ++i) {
        cts_target_await(t, &batch.ops[i]);
    }
}

/* Posts all operations on the one handle, raising its count after each call, as
 * UCP does. The count starts at 1, so that it cannot reach 0 meanwhile. */
static void post_all(void)
{
    ucs_status_t status;

    while (batch.posted < OPS) {
        cts_await("AM-15", "await-accepted",
                  "a refused operation to be accepted",
                  (status = try_next(&batch.comp)) != UCS_ERR_NO_RESOURCE);
        cts_check("COMP-01", "count-underflow", batch.comp.count >= 1,
                  "the count fell once too often");
        batch.comp.count += status == UCS_INPROGRESS;
    }
}

static void on_last(uct_completion_t *comp)
{
    cts_check("COMP-03", "other-completion", comp == &batch.comp,
              "the callback got another handle");
    cts_check("COMP-03", "completion-early",
              batch.in_flight && (comp->count == 0),
              "the callback ran with a count of %d", comp->count);
    cts_check("COMP-03", "completion-repeated", ++batch.callbacks == 1,
              "the callback ran twice");
    check_completed();
}

static void shared(cts_t *t)
{
    plan_batch(t, ENDPOINTS);
    if (cts_is(t, CTS_INITIATOR)) {
        batch.comp = (uct_completion_t){on_last, 1, UCS_OK};
        post_all();
        batch.in_flight = --batch.comp.count > 0;
        cts_await("COMP-04", "await-completion", "the callback of the handle",
                  !batch.in_flight || (batch.callbacks > 0));
        check_completed();
    }
    finish_batch(t);
    cts_check_equal("COMP-04", "completion-count", batch.comp.count, 0);
    cts_check_ok("COMP-05", batch.comp.status);
}

CTS_CASE(shared,
         .about = "One handle serves operations of all kinds on several "
                  "endpoints, and its callback runs once, after the last.",
         .rules = "COMP-04 COMP-01 COMP-03 COMP-05", .each = CTS_EACH_MEMORY,
         .needs.any_op = COMPLETING);

static void no_callback(cts_t *t)
{
    plan_batch(t, 1);
    if (cts_is(t, CTS_INITIATOR)) {
        batch.comp = (uct_completion_t){NULL, 1, UCS_OK};
        post_all();
        cts_await("COMP-01", "await-count", "the count to fall",
                  batch.comp.count <= 1);
        check_completed();
    }
    finish_batch(t);
    cts_check_equal("COMP-01", "completion-count", batch.comp.count,
                    cts_is(t, CTS_INITIATOR));
}

CTS_CASE(no_callback,
         .about = "A handle whose count never reaches 0 needs no callback.",
         .rules = "COMP-03 COMP-01", .flags = CTS_ANY_MODE,
         .needs.any_op = COMPLETING);

static void first_error(cts_t *t)
{
    plan_batch(t, 1);
    if (cts_is(t, CTS_INITIATOR)) {
        batch.comp = (uct_completion_t){NULL, 1, UCS_OK};
        uct_completion_update_status(&batch.comp, UCS_OK);
        cts_check_ok("COMP-05", batch.comp.status);

        /* As if two earlier operations of the handle had failed. */
        uct_completion_update_status(&batch.comp, UCS_ERR_CANCELED);
        uct_completion_update_status(&batch.comp, UCS_ERR_IO_ERROR);
        uct_completion_update_status(&batch.comp, UCS_OK);
        cts_check_status("COMP-05", batch.comp.status, UCS_ERR_CANCELED);

        post_all();
        cts_await("COMP-01", "await-count", "the count to fall",
                  batch.comp.count <= 1);
        cts_check_status("COMP-05", batch.comp.status, UCS_ERR_CANCELED);
        check_completed();
    }
    finish_batch(t);
}

CTS_CASE(first_error,
         .about = "A handle keeps its first error through later errors and "
                  "successes.",
         .rules = "COMP-05", .flags = CTS_ANY_MODE, .needs.any_op = COMPLETING);

static void on_chained(uct_completion_t *comp);

/* Posts operations until one is in flight or refused. Each handle has a page of
 * its own, so that one that is freed cannot be touched unnoticed. */
static bool is_chain_done(uct_completion_t *comp)
{
    ucs_status_t status = UCS_OK;

    if (batch.in_flight) {
        return false;
    }
    if (comp == NULL) {
        comp = cts_host_memory.alloc(cts_page_size());
    }
    *comp = (uct_completion_t){on_chained, 1, UCS_OK};
    while ((status == UCS_OK) && (batch.posted < OPS)) {
        status = try_next(comp);
    }
    batch.in_flight = status == UCS_INPROGRESS;
    if (!batch.in_flight) {
        check_completed();
        cts_host_memory.free(comp, cts_page_size());
    }
    return !batch.in_flight && (batch.posted == OPS);
}

static void on_chained(uct_completion_t *comp)
{
    cts_check("COMP-01", "completion-in-call", !batch.in_call,
              "the completion ran before the call had returned");
    cts_check("COMP-03", "completion-repeated", batch.in_flight,
              "the completion ran twice");
    cts_check_ok("COMP-05", comp->status);
    batch.in_flight = false;
    check_completed();
    if (++batch.callbacks % 3 == 0) {
        cts_host_memory.free(comp, cts_page_size());
    } else {
        is_chain_done(comp);
    }
}

static void chain(cts_t *t)
{
    plan_batch(t, 1);
    cts_await("COMP-07", "await-chain", "the chain of operations to end",
              !cts_is(t, CTS_INITIATOR) || is_chain_done(NULL));
    finish_batch(t);
    if (cts_is(t, CTS_INITIATOR) && (batch.callbacks == 0)) {
        cts_skip("never-in-progress", "completes each operation at once");
    }
}

CTS_CASE(chain,
         .about = "A callback may overwrite the source, and free its handle or "
                  "use it for the next operation.",
         .rules = "COMP-07 COMP-01", .each = CTS_EACH_MEMORY,
         .needs.any_op = COMPLETING);
