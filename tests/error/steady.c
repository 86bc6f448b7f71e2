/* Work that goes on for days must be silent, and must not grow. */
#include "../flow_helpers.h"

#include <uct-cts/endpoint.h>
#include <uct-cts/process.h>

/* Of each operation in a batch, so that a leak on one in a hundred shows. */
#define REPEATS 128
#define LENGTH  ((size_t)128)

typedef struct work {
    cts_buffer_t *buffer;
    cts_region_t *region;
    uct_completion_t completion;
    uct_pending_req_t request;
    bool is_queued;
} work_t;

/* The calls are bare, so that the suite itself allocates nothing. */
static work_t *work_open(cts_t *t, size_t length)
{
    static CTS_PER_JOB work_t work;

    work.buffer = cts_local_buffer(t, CTS_PUT_ZCOPY, length);
    work.region = cts_region_sized(t, CTS_TARGET, length);
    count_messages(cts_entity(t), 1, NULL);
    cts_barrier(t);
    return &work;
}

static cts_call_t call_of(cts_t *t, work_t *work, cts_op_t op, size_t length)
{
    length = CTS_MIN(cts_fit(t, op, length), work->buffer->length);
    return (cts_call_t){.op     = op,
                        .ep     = cts_ep(t),
                        .local  = cts_iov(work->buffer, 0, length),
                        .id     = 1,
                        .region = work->region};
}

static void await_completion(work_t *work, ucs_status_t status)
{
    cts_await("COMP-01", "await-completion", "a completion",
              (status != UCS_INPROGRESS) || (work->completion.count == 0));
}

/* The bits of `way` vary the call: bit 0 gives a zcopy operation a completion
 * in place of a fence and a flush, bit 1 splits the buffer into two iov
 * entries, and bit 2 picks the fence. One call in four is as long as possible.
 */
static void operate(cts_t *t, work_t *work, cts_op_t op, unsigned way)
{
    cts_call_t call = call_of(t, work, op, (way % 16 < 4) ? SIZE_MAX : LENGTH);
    size_t half     = call.local.length / 2;
    uct_iov_t iov[] = {cts_iov(work->buffer, 0, half),
                       cts_iov(work->buffer, half, call.local.length - half)};
    bool completes  = (way & 1) || (cts_op_info(op)->form != CTS_FORM_ZCOPY);
    ucs_status_t status;

    if ((way & 2) && (cts_op_limits(&cts_entity(t)->attr, op).max_iov > 1)) {
        call.iov       = iov;
        call.iov_count = CTS_COUNT(iov);
    }
    work->completion = cts_counter(1);
    call.comp        = completes ? &work->completion : NULL;
    status           = cts_call_post(&call);
    await_completion(work, completes ? status : UCS_OK);
    if (completes) {
        return;
    }
    cts_check_ok("FENCE-01", (way & 4) ? uct_ep_fence(call.ep, 0) :
                                         uct_iface_fence(call.ep->iface, 0));
    cts_await(NULL, "await-flush-accepted", "a flush to be accepted",
              (status = uct_ep_flush(call.ep, 0, &work->completion)) !=
                      UCS_ERR_NO_RESOURCE);
    await_completion(work, status);
}

static void make_calls(cts_t *t, work_t *work)
{
    cts_entity_t *entity = cts_entity(t);
    uct_iface_attr_t attr;
    cts_address_t address;

    work->completion = cts_counter(1);
    await_completion(work, uct_ep_flush(cts_ep(t), 0, &work->completion));
    cts_check_ok("FENCE-01", uct_ep_fence(cts_ep(t), 0));
    cts_check_ok("FENCE-01", uct_iface_fence(entity->iface, 0));
    cts_check_ok("IFACE-04", uct_iface_query(entity->iface, &attr));
    cts_address_get(entity, NULL, &address);
    if (attr.cap.event_flags & UCT_IFACE_FLAG_EVENT_FD) {
        int fd;

        cts_check_ok("EVENT-01", uct_iface_event_fd_get(entity->iface, &fd));
    }
    if (attr.cap.event_flags & UCT_IFACE_FLAG_EVENT_RECV) {
        uct_iface_event_arm(entity->iface, UCT_EVENT_RECV);
    }
    if (cts_has(entity, UCT_IFACE_FLAG_EP_CHECK)) {
        uct_ep_check(cts_ep(t), 0, NULL);
    }
    cts_progress();
}

static void traffic_step(cts_t *t, void *work)
{
    for (unsigned i = 0; cts_is(t, CTS_INITIATOR) && (i < REPEATS); ++i) {
        CTS_FOR_OPS (t, op, CTS_EACH_OP) {
            operate(t, work, op, i);
        }
        if (i % 8 == 0) {
            make_calls(t, work);
        }
    }
    cts_transfer_flush(t);
}

static void steady_traffic(cts_t *t)
{
    cts_check_steady(t, NULL, 1, traffic_step, work_open(t, 20 * CTS_KIB));
}

CTS_CASE(steady_traffic,
         .about = "Operations of all forms, flushes, fences, checks and "
                  "armings log nothing and leak nothing.",
         .rules = "ERR-16 ERR-15", .flags = CTS_ANY_MODE,
         .needs.also = "host-operations");

static ucs_status_t on_dispatch(uct_pending_req_t *request)
{
    ucs_container_of(request, work_t, request)->is_queued = false;
    return UCS_OK;
}

static void on_purge(uct_pending_req_t *request, void *arg)
{
    on_dispatch(request);
}

static void pressure_step(cts_t *t, void *arg)
{
    work_t *work    = arg;
    cts_call_t call = call_of(t, work, CTS_AM_BCOPY, SIZE_MAX);
    size_t refusals = 0;

    cts_barrier_idle(t);
    for (size_t i = 0;
         cts_is(t, CTS_INITIATOR) && (i < 16384) && (refusals < REPEATS); ++i) {
        if (cts_call(&call) == UCS_ERR_NO_RESOURCE) {
            ++refusals;
            uct_ep_pending_purge(call.ep, on_purge, NULL);
            work->request.func = on_dispatch;
            work->is_queued =
                    uct_ep_pending_add(call.ep, &work->request, 0) == UCS_OK;
        }
    }
    cts_barrier_idle(t);
    cts_await("PEND-03", "await-requests", "a request to run",
              !work->is_queued);
    cts_transfer_flush(t);
    cts_barrier(t);
}

static void steady_pressure(cts_t *t)
{
    cts_check_steady(t, NULL, 1, pressure_step, work_open(t, 8 * CTS_KIB));
}

CTS_CASE(steady_pressure,
         .about = "Refused sends, and requests that are purged or run, log "
                  "nothing and leak nothing.",
         .rules = "ERR-16 ERR-15", .flags = CTS_ANY_MODE | CTS_NEEDS_PEER,
         .needs.iface = UCT_IFACE_FLAG_AM_BCOPY | UCT_IFACE_FLAG_PENDING);
