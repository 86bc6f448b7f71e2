/* Bad arguments, where the build or the iface promises to report them. */
#include <uct-cts/ranks.h>
#include <uct-cts/region.h>

/* Longer limits cannot be overstepped cheaply. */
#define ROOM (2 * CTS_MIB)

/* No process has memory in its first page. */
#define NOWHERE 64

#define BAD_ID 1

typedef struct bench {
    cts_t *t;
    cts_buffer_t *source;
    cts_region_t *region;
    uct_iov_t iov[CTS_IOV_MAX + 1];
    uct_completion_t completion;
    _Atomic unsigned arrived;
} bench_t;

static ucs_status_t on_message(void *arg, void *data, size_t length,
                               unsigned flags)
{
    ++((bench_t *)arg)->arrived;
    return UCS_OK;
}

static void on_completion(uct_completion_t *completion)
{
}

/* It is static, since a handler or completion may outlast the body. */
static bench_t *bench_open(cts_t *t, size_t room)
{
    static bench_t bench;
    cts_entity_t *entity = cts_entity(t);

    bench.t      = t;
    bench.source = cts_local_buffer(t, CTS_PUT_ZCOPY, room);
    bench.region = cts_region_sized(t, CTS_TARGET, room);
    if (cts_op_first(&entity->attr, CTS_EACH_AM_FORM) != CTS_OP_NONE) {
        cts_check_ok(NULL, uct_iface_set_am_handler(entity->iface, BAD_ID,
                                                    on_message, &bench,
                                                    cts_handler_flags(entity)));
    }
    cts_barrier(t);
    return &bench;
}

static cts_call_t good_call(bench_t *bench, cts_op_t op)
{
    bench->completion = (uct_completion_t){on_completion, 1, UCS_OK};
    return (cts_call_t){
            .op     = op,
            .ep     = cts_ep(bench->t),
            .local  = cts_iov(bench->source, 0, cts_fit(bench->t, op, 16)),
            .id     = BAD_ID,
            .region = bench->region,
            .comp   = &bench->completion};
}

static ucs_status_t answer_to(const cts_call_t *call)
{
    ucs_status_t status;

    cts_await(NULL, "await-answer", "a call to be answered",
              (status = cts_call(call)) != UCS_ERR_NO_RESOURCE);
    return status;
}

static void check_target_unchanged(bench_t *bench)
{
    const cts_buffer_t *buffer = bench->region->buffer;

    if (cts_is(bench->t, CTS_TARGET)) {
        cts_check(NULL, "refused-arrived", bench->arrived == 0,
                  "a refused message arrived");
        cts_check(NULL, "refused-wrote",
                  cts_memory_scan_byte(buffer->memory, buffer->data,
                                       buffer->length,
                                       buffer->guard) == buffer->length,
                  "a refused operation changed the target's memory");
    }
}

/* A good message follows the bad call, to show that the endpoint still works
 * and that nothing else is on its way. */
static void check_no_effect(bench_t *bench, bool refused)
{
    cts_t *t                = bench->t;
    cts_transfer_params_t p = {
            .op     = cts_op_first(&cts_entity(t)->attr, CTS_EACH_AM_FORM),
            .length = sizeof(uint64_t),
            .seed   = cts_seed(t)};
    static unsigned count;

    p.seed += count++;
    if (cts_is(t, CTS_INITIATOR) && (p.op != CTS_OP_NONE)) {
        cts_transfer_run(t, &p);
    }
    cts_transfer_flush(t);
    cts_bcast(t, CTS_INITIATOR, &refused, sizeof(refused));
    if (cts_is(t, CTS_TARGET) && (p.op != CTS_OP_NONE)) {
        cts_target_await(t, &p);
    }
    if (refused) {
        check_target_unchanged(bench);
    } else if (cts_is(t, CTS_TARGET)) {
        bench->arrived = 0;
        cts_region_reset(bench->region, 0, bench->region->length);
    }
    cts_barrier(t);
}

static void expect_refusal(bench_t *bench, const cts_call_t *call,
                           const char *argument, const char *what)
{
    ucs_status_t status = UCS_ERR_INVALID_PARAM;

    cts_context("%s with %s", cts_op_info(call->op)->name, what);
    cts_context_fact("op", "%s", cts_op_info(call->op)->name);
    cts_context_fact("argument", "%s", argument);
    if (cts_is(bench->t, CTS_INITIATOR)) {
        cts_log_allow();
        status = answer_to(call);
        cts_log_forbid();
        cts_context_fact("accepted", "%d", !UCS_STATUS_IS_ERR(status));
        cts_expect(NULL, "not-refused", status == UCS_ERR_INVALID_PARAM,
                   "it was %s%s",
                   UCS_STATUS_IS_ERR(status) ? "refused with " : "accepted",
                   UCS_STATUS_IS_ERR(status) ? cts_ucs_name(status) : "");
    }
    check_no_effect(bench, UCS_STATUS_IS_ERR(status));
    cts_check(NULL, "refused-completed",
              !UCS_STATUS_IS_ERR(status) || (bench->completion.count == 1),
              "a refused operation completed");
}

static size_t max_entries(const uct_iface_attr_t *attr, cts_op_t op)
{
    switch (op) {
    case CTS_AM_SHORT_IOV:
    case CTS_AM_ZCOPY:
        return attr->cap.am.max_iov;
    case CTS_PUT_ZCOPY:
        return attr->cap.put.max_iov;
    case CTS_GET_ZCOPY:
        return attr->cap.get.max_iov;
    default:
        return SIZE_MAX;
    }
}

static void overstep(bench_t *bench, cts_op_t op)
{
    static const uint8_t ids[]   = {UCT_AM_ID_MAX, UCT_AM_ID_MAX + BAD_ID, 255};
    const uct_iface_attr_t *attr = &cts_entity(bench->t)->attr;
    cts_limits_t limits          = cts_op_limits(attr, op);
    size_t entries               = max_entries(attr, op);
    cts_call_t call;

    /* The length of these is not an argument. */
    if ((limits.max < ROOM) && (op != CTS_AM_BCOPY) && (op != CTS_PUT_BCOPY)) {
        call              = good_call(bench, op);
        call.local.length = limits.max + 1;
        expect_refusal(bench, &call, "length", "a byte too many");
    }
    if (op == CTS_AM_ZCOPY) {
        call               = good_call(bench, op);
        call.header        = bench->source->data;
        call.header_length = limits.max_header + 1;
        expect_refusal(bench, &call, "header", "too long a header");

        call.header_length = CTS_MIN(limits.max_header, 1);
        call.local.length  = limits.max + 1 - call.header_length;
        expect_refusal(bench, &call, "header",
                       "a header that makes it too long");
    }
    if (entries <= CTS_IOV_MAX) {
        call           = good_call(bench, op);
        call.iov       = bench->iov;
        call.iov_count = entries + 1;
        for (size_t i = 0; i <= entries; ++i) {
            bench->iov[i] = cts_iov(bench->source, i, CTS_MAX(limits.min, 1));
        }
        expect_refusal(bench, &call, "iovcnt", "an entry too many");
    }
    for (size_t i = 0; (CTS_BIT(op) & CTS_EACH_AM_FORM) && (i < CTS_COUNT(ids));
         ++i) {
        call    = good_call(bench, op);
        call.id = ids[i];
        expect_refusal(bench, &call, "id", "an id out of range");
    }
}

static void over_limit(cts_t *t)
{
    bench_t *bench;
    size_t room = 4 * CTS_KIB;

    CTS_FOR_OPS (t, op, CTS_OPS(CTS_AM_SHORT, CTS_GET_ZCOPY)) {
        size_t max = cts_op_limits(&cts_entity(t)->attr, op).max;

        room = (max < ROOM) ? CTS_MAX(room, max + 1) : room;
    }
    bench = bench_open(t, room);
    CTS_FOR_OPS (t, op, CTS_OPS(CTS_AM_SHORT, CTS_GET_ZCOPY)) {
        overstep(bench, op);
    }
}

CTS_CASE(over_limit,
         .about = "A length, header, entry count or id just over its limit is "
                  "refused, has no effect, and leaves the endpoint working.",
         .rules = "ERR-14", .each = CTS_EACH_SIZE_VARIANT,
         .flags = CTS_ANY_MODE, .needs.checked_build = true);

static size_t pack_too_much(void *destination, void *arg)
{
    return *(const size_t *)arg + 1;
}

static void overlong_pack(cts_t *t)
{
    bench_t *bench = bench_open(t, 4 * CTS_KIB);
    size_t max     = cts_entity(t)->attr.cap.am.max_bcopy;
    ssize_t result;

    if (cts_is(t, CTS_INITIATOR)) {
        cts_log_allow();
        cts_await(NULL, "await-answer", "a call to be answered",
                  (result = uct_ep_am_bcopy(cts_ep(t), BAD_ID, pack_too_much,
                                            &max, 0)) != UCS_ERR_NO_RESOURCE);
        cts_log_forbid();
        cts_check(NULL, "over-limit", result < 0,
                  "%zd bytes were accepted; the limit is %zu", result, max);
    }
    check_no_effect(bench, true);
}

CTS_CASE(overlong_pack,
         .about = "A message whose pack callback reports a byte too many is "
                  "refused.",
         .rules = "ERR-13", .flags = CTS_ANY_MODE, .needs.checked_build = true,
         .needs.iface = UCT_IFACE_FLAG_AM_BCOPY |
                        UCT_IFACE_FLAG_ERRHANDLE_BCOPY_LEN);

/* The report may come by the call, the completion or the error handler, and
 * either side's endpoint may fail for good. */
static void expect_report(bench_t *bench, const cts_call_t *call)
{
    cts_t *t             = bench->t;
    cts_entity_t *entity = cts_entity(t);

    entity->errors.expected = true;
    cts_log_allow();
    cts_abandon_traffic(t);
    cts_barrier(t);
    if (cts_is(t, CTS_INITIATOR)) {
        ucs_status_t status = answer_to(call);

        cts_await(NULL, "await-error-report", "any report of the error",
                  UCS_STATUS_IS_ERR(status) || (entity->errors.count > 0) ||
                          (bench->completion.status != UCS_OK));
        cts_await(NULL, "await-completion", "the failed operation to complete",
                  (status != UCS_INPROGRESS) || (bench->completion.count == 0));
    }
    cts_barrier(t);
    check_target_unchanged(bench);
}

static void bad_buffer(cts_t *t)
{
    bench_t *bench  = bench_open(t, 4 * CTS_KIB);
    cts_call_t call = good_call(bench, cts_op(t));

    call.header       = bench->source->data;
    call.local.buffer = (void *)NOWHERE;
    expect_report(bench, &call);
}

static const char *lacks_buffer_check(const cts_instance_t *instance)
{
    uint64_t flags = instance->resource->attr.cap.flags;

    if (cts_op_info(instance->op)->form == CTS_FORM_ZCOPY) {
        return (flags & UCT_IFACE_FLAG_ERRHANDLE_ZCOPY_BUF) ?
                       NULL :
                       "lacks ERRHANDLE_ZCOPY_BUF";
    }
    return (flags & UCT_IFACE_FLAG_ERRHANDLE_SHORT_BUF) ?
                   NULL :
                   "lacks ERRHANDLE_SHORT_BUF";
}

CTS_CASE(bad_buffer,
         .about = "A local buffer that is not mapped is reported, and the "
                  "target stays unchanged.",
         .rules = "ERR-11",
         .each  = CTS_EACH_ZCOPY | CTS_BIT(CTS_AM_SHORT) |
                 CTS_BIT(CTS_PUT_SHORT) | CTS_BIT(CTS_GET_SHORT),
         .flags = CTS_ANY_MODE, .unmet = lacks_buffer_check);

static void bad_address(cts_t *t)
{
    bench_t *bench      = bench_open(t, 4 * CTS_KIB);
    cts_region_t astray = *bench->region;
    cts_call_t call     = good_call(bench, cts_op(t));

    astray.address = NOWHERE;
    call.region    = &astray;
    expect_report(bench, &call);
}

CTS_CASE(bad_address,
         .about = "A remote address that the key does not cover is reported.",
         .rules = "ERR-12",
         .each  = CTS_EACH_PUT_FORM | CTS_EACH_GET_FORM |
                 CTS_BIT(CTS_FETCH_ADD64),
         .flags       = CTS_ANY_MODE,
         .needs.iface = UCT_IFACE_FLAG_ERRHANDLE_REMOTE_MEM);

static void unserved_id(cts_t *t)
{
    bench_t *bench  = bench_open(t, 4 * CTS_KIB);
    cts_call_t call = good_call(
            bench, cts_op_first(&cts_entity(t)->attr, CTS_EACH_AM_FORM));

    call.id = BAD_ID + 1;
    expect_report(bench, &call);
}

CTS_CASE(unserved_id,
         .about = "A message for an id without a handler is reported to its "
                  "sender.",
         .rules = "ERR-12", .flags = CTS_ANY_MODE,
         .needs.iface  = UCT_IFACE_FLAG_ERRHANDLE_AM_ID,
         .needs.any_op = CTS_EACH_AM_FORM);
