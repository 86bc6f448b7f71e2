/* Bad arguments, where the build or the iface promises to report them. */
#include "../flow_helpers.h"

#include <uct-cts/ranks.h>
#include <uct-cts/region.h>

/* Longer limits cannot be exceeded cheaply. */
#define ROOM (2 * CTS_MIB)

/* No process has memory in its first page. */
#define UNMAPPED 64

#define AM_ID 1

typedef struct fixture {
    cts_t *t;
    cts_buffer_t *source;
    cts_region_t *region;
    uct_iov_t iov[CTS_IOV_MAX + 1];
    uct_completion_t completion;
    _Atomic size_t arrived;
} fixture_t;

/* It is static, since a handler or completion may outlast the body. */
static fixture_t *fixture_open(cts_t *t, size_t room)
{
    static CTS_PER_JOB fixture_t f;

    f.t      = t;
    f.source = cts_local_buffer(t, CTS_PUT_ZCOPY, room);
    f.region = cts_region_sized(t, CTS_TARGET, room);
    count_messages(cts_entity(t), AM_ID, &f.arrived);
    cts_barrier(t);
    return &f;
}

static cts_call_t good_call(fixture_t *f, cts_op_t op)
{
    f->completion = cts_counter(1);
    return (cts_call_t){.op     = op,
                        .ep     = cts_ep(f->t),
                        .local  = cts_iov(f->source, 0, cts_fit(f->t, op, 16)),
                        .id     = AM_ID,
                        .region = f->region,
                        .comp   = &f->completion};
}

static ucs_status_t call_until_answered(const cts_call_t *call)
{
    ucs_status_t status;

    cts_await(NULL, "await-answer", "a call to be answered",
              (status = cts_call(call)) != UCS_ERR_NO_RESOURCE);
    return status;
}

static void check_target_unchanged(fixture_t *f)
{
    const cts_buffer_t *buffer = f->region->buffer;

    if (cts_is(f->t, CTS_TARGET)) {
        cts_check(NULL, "refused-arrived", f->arrived == 0,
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
static void check_no_effect(fixture_t *f, bool refused)
{
    cts_t *t                = f->t;
    cts_transfer_params_t p = {
            .op     = cts_op_first(&cts_entity(t)->attr, CTS_EACH_AM_FORM),
            .length = sizeof(uint64_t),
            .seed   = cts_seed(t)};
    static CTS_PER_JOB unsigned count;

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
        check_target_unchanged(f);
    } else if (cts_is(t, CTS_TARGET)) {
        f->arrived = 0;
        cts_region_reset(f->region, 0, f->region->length);
    }
    cts_barrier(t);
}

static void expect_refusal(fixture_t *f, const cts_call_t *call,
                           const char *argument, const char *what)
{
    ucs_status_t status = UCS_ERR_INVALID_PARAM;

    cts_context("%s with %s", cts_op_info(call->op)->name, what);
    cts_context_fact("op", "%s", cts_op_info(call->op)->name);
    cts_context_fact("argument", "%s", argument);
    if (cts_is(f->t, CTS_INITIATOR)) {
        cts_log_allow();
        status = call_until_answered(call);
        cts_log_forbid();
        cts_context_fact("accepted", "%d", !UCS_STATUS_IS_ERR(status));
        cts_expect(NULL, "not-refused", status == UCS_ERR_INVALID_PARAM,
                   "it was %s%s",
                   UCS_STATUS_IS_ERR(status) ? "refused with " : "accepted",
                   UCS_STATUS_IS_ERR(status) ? cts_ucs_name(status) : "");
    }
    check_no_effect(f, UCS_STATUS_IS_ERR(status));
    cts_check(NULL, "refused-completed",
              !UCS_STATUS_IS_ERR(status) || (f->completion.count == 1),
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

static void exceed_each_limit(fixture_t *f, cts_op_t op)
{
    static const uint8_t ids[]   = {UCT_AM_ID_MAX, UCT_AM_ID_MAX + AM_ID, 255};
    const uct_iface_attr_t *attr = &cts_entity(f->t)->attr;
    cts_limits_t limits          = cts_op_limits(attr, op);
    size_t entries               = max_entries(attr, op);
    cts_call_t call;

    /* The length of these is not an argument. */
    if ((limits.max < ROOM) && (op != CTS_AM_BCOPY) && (op != CTS_PUT_BCOPY)) {
        call              = good_call(f, op);
        call.local.length = limits.max + 1;
        expect_refusal(f, &call, "length", "a byte too many");
    }
    if (op == CTS_AM_ZCOPY) {
        call               = good_call(f, op);
        call.header        = f->source->data;
        call.header_length = limits.max_header + 1;
        expect_refusal(f, &call, "header", "too long a header");

        call.header_length = CTS_MIN(limits.max_header, 1);
        call.local.length  = limits.max + 1 - call.header_length;
        expect_refusal(f, &call, "header", "a header that makes it too long");
    }
    if (entries <= CTS_IOV_MAX) {
        call           = good_call(f, op);
        call.iov       = f->iov;
        call.iov_count = entries + 1;
        for (size_t i = 0; i <= entries; ++i) {
            f->iov[i] = cts_iov(f->source, i, CTS_MAX(limits.min, 1));
        }
        expect_refusal(f, &call, "iovcnt", "an entry too many");
    }
    for (size_t i = 0; (CTS_BIT(op) & CTS_EACH_AM_FORM) && (i < CTS_COUNT(ids));
         ++i) {
        call    = good_call(f, op);
        call.id = ids[i];
        expect_refusal(f, &call, "id", "an id out of range");
    }
}

static void over_limit(cts_t *t)
{
    fixture_t *f;
    size_t room = 4 * CTS_KIB;

    CTS_FOR_OPS (t, op, CTS_OPS(CTS_AM_SHORT, CTS_GET_ZCOPY)) {
        size_t max = cts_op_limits(&cts_entity(t)->attr, op).max;

        room = (max < ROOM) ? CTS_MAX(room, max + 1) : room;
    }
    f = fixture_open(t, room);
    CTS_FOR_OPS (t, op, CTS_OPS(CTS_AM_SHORT, CTS_GET_ZCOPY)) {
        exceed_each_limit(f, op);
    }
}

CTS_CASE(over_limit,
         .about = "A length, header, entry count or id just over its limit is "
                  "refused, has no effect, and leaves the endpoint working.",
         .rules = "ERR-14", .each = CTS_EACH_SIZE_VARIANT,
         .flags               = CTS_ANY_MODE | CTS_EXCEEDS_LIMITS,
         .needs.checked_build = true);

static size_t pack_too_much(void *destination, void *arg)
{
    return *(const size_t *)arg + 1;
}

static void overlong_pack(cts_t *t)
{
    fixture_t *f = fixture_open(t, 4 * CTS_KIB);
    size_t max   = cts_entity(t)->attr.cap.am.max_bcopy;
    ssize_t result;

    if (cts_is(t, CTS_INITIATOR)) {
        cts_log_allow();
        cts_await(NULL, "await-answer", "a call to be answered",
                  (result = uct_ep_am_bcopy(cts_ep(t), AM_ID, pack_too_much,
                                            &max, 0)) != UCS_ERR_NO_RESOURCE);
        cts_log_forbid();
        cts_check(NULL, "over-limit", result < 0,
                  "%zd bytes were accepted; the limit is %zu", result, max);
    }
    check_no_effect(f, true);
}

CTS_CASE(overlong_pack,
         .about = "A message whose pack callback reports a byte too many is "
                  "refused.",
         .rules = "ERR-13", .flags = CTS_ANY_MODE, .needs.checked_build = true,
         .needs.iface = UCT_IFACE_FLAG_AM_BCOPY |
                        UCT_IFACE_FLAG_ERRHANDLE_BCOPY_LEN);

/* The report may come by the call, the completion or the error handler, and
 * either side's endpoint may fail for good. */
static void expect_report(fixture_t *f, const cts_call_t *call)
{
    cts_t *t             = f->t;
    cts_entity_t *entity = cts_entity(t);

    entity->errors.expected = true;
    cts_log_allow();
    cts_abandon_traffic(t);
    cts_barrier(t);
    if (cts_is(t, CTS_INITIATOR)) {
        ucs_status_t status = call_until_answered(call);

        cts_await(NULL, "await-error-report", "any report of the error",
                  UCS_STATUS_IS_ERR(status) || (entity->errors.count > 0) ||
                          (f->completion.status != UCS_OK));
        cts_await(NULL, "await-completion", "the failed operation to complete",
                  (status != UCS_INPROGRESS) || (f->completion.count == 0));
    }
    cts_barrier(t);
    check_target_unchanged(f);
}

static void bad_buffer(cts_t *t)
{
    fixture_t *f    = fixture_open(t, 4 * CTS_KIB);
    cts_call_t call = good_call(f, cts_op(t));

    call.header       = f->source->data;
    call.local.buffer = (void *)UNMAPPED;
    expect_report(f, &call);
}

static bool is_zcopy(const cts_instance_t *instance)
{
    return cts_op_info(instance->op)->form == CTS_FORM_ZCOPY;
}

CTS_NEED("buffer-check",
         (is_zcopy(instance) ? "lacks ERRHANDLE_ZCOPY_BUF" :
                               "lacks ERRHANDLE_SHORT_BUF"),
         resource->attr.cap.flags &(
                 is_zcopy(instance) ? UCT_IFACE_FLAG_ERRHANDLE_ZCOPY_BUF :
                                      UCT_IFACE_FLAG_ERRHANDLE_SHORT_BUF));

CTS_CASE(bad_buffer,
         .about = "A local buffer that is not mapped is reported, and the "
                  "target stays unchanged.",
         .rules = "ERR-11",
         .each  = CTS_EACH_ZCOPY | CTS_BIT(CTS_AM_SHORT) |
                 CTS_BIT(CTS_PUT_SHORT) | CTS_BIT(CTS_GET_SHORT),
         .flags = CTS_ANY_MODE, .needs.also = "buffer-check");

static void bad_address(cts_t *t)
{
    fixture_t *f          = fixture_open(t, 4 * CTS_KIB);
    cts_region_t unmapped = *f->region;
    cts_call_t call       = good_call(f, cts_op(t));

    unmapped.address = UNMAPPED;
    call.region      = &unmapped;
    expect_report(f, &call);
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
    fixture_t *f = fixture_open(t, 4 * CTS_KIB);
    cts_call_t call =
            good_call(f, cts_op_first(&cts_entity(t)->attr, CTS_EACH_AM_FORM));

    call.id = AM_ID + 1;
    expect_report(f, &call);
}

CTS_CASE(unserved_id,
         .about = "A message for an id without a handler is reported to its "
                  "sender.",
         .rules = "ERR-12", .flags = CTS_ANY_MODE,
         .needs.iface  = UCT_IFACE_FLAG_ERRHANDLE_AM_ID,
         .needs.any_op = CTS_EACH_AM_FORM);
