/* Pending requests that are lost, reordered, run twice or overtaken. */
#include "fault.h"

/* Stands in the transport's queue for one of the program's requests. */
typedef struct proxy {
    uct_pending_req_t pending;
    uct_pending_req_t *request;
    uct_ep_h ep;
    ucs_status_t (*run)(struct proxy *proxy);
} proxy_t;

typedef struct purge {
    uct_pending_purge_callback_t callback;
    void *arg;
} purge_t;

static ucs_status_t run(proxy_t *proxy)
{
    return proxy->request->func(proxy->request);
}

static ucs_status_t dispatch(uct_pending_req_t *pending)
{
    proxy_t *proxy      = (proxy_t *)pending;
    ucs_status_t status = proxy->run(proxy);

    /* The transport may still unlink it. */
    if (status == UCS_OK) {
        fault_later(proxy->ep->iface, 2, free, proxy);
    }
    return status;
}

static ucs_status_t add_proxy(uct_ep_h ep, uct_pending_req_t *request,
                              ucs_status_t (*how)(proxy_t *))
{
    proxy_t *proxy      = fault_copy(&(proxy_t){{dispatch}, request, ep, how},
                                     sizeof(*proxy));
    ucs_status_t status = next.ep_pending_add(ep, &proxy->pending, 0);

    if (status != UCS_OK) {
        free(proxy);
    }
    return status;
}

static void give_back(uct_pending_req_t *pending, void *arg)
{
    const purge_t *purge = arg;
    proxy_t *proxy       = (proxy_t *)pending;

    purge->callback(proxy->request, purge->arg);
    fault_later(proxy->ep->iface, 1, free, proxy);
}

static void purge_proxies(uct_ep_h ep, uct_pending_purge_callback_t callback,
                          void *arg)
{
    next.ep_pending_purge(ep, give_back, &(purge_t){callback, arg});
}

/* A fault whose function runs in place of each request. */
#define DISPATCH_FAULT(_name, _how, ...) \
    static ucs_status_t _name##_add(uct_ep_h ep, uct_pending_req_t *request, \
                                    unsigned flags) \
    { \
        return add_proxy(ep, request, _how); \
    } \
    FAULT(_name, .on = "posix", .hooks.ep_pending_add = _name##_add, \
          .hooks.ep_pending_purge = purge_proxies, __VA_ARGS__)

static ucs_status_t take_when_idle(uct_ep_h ep, uct_pending_req_t *request,
                                   unsigned flags)
{
    next.ep_pending_add(ep, request, flags);
    return UCS_OK;
}

FAULT(idle_endpoint_takes_request, .rule = "PEND-01", .on = "self",
      .cases = "pending/idle",
      .about =
              "An idle endpoint gives OK for a request that it will never run.",
      .hooks.ep_pending_add = take_when_idle);

static void run_request(void *arg)
{
    uct_pending_req_t *request = arg;

    request->func(request);
}

static ucs_status_t refuse_but_keep(uct_ep_h ep, uct_pending_req_t *request,
                                    unsigned flags)
{
    ucs_status_t status = next.ep_pending_add(ep, request, flags);

    if (status == UCS_ERR_BUSY) {
        fault_later(ep->iface, 1, run_request, request);
    }
    return status;
}

FAULT(refused_request_runs, .rule = "PEND-01", .on = "posix",
      .cases = "pending/idle",
      .about = "A request that was refused with BUSY runs all the same.",
      .hooks.ep_pending_add = refuse_but_keep);

static ucs_status_t stay_busy(uct_ep_h ep, uct_pending_req_t *request,
                              unsigned flags)
{
    return UCS_ERR_BUSY;
}

FAULT(full_endpoint_says_busy, .rule = "PEND-02", .on = "posix",
      .cases = "pending/order/*",
      .about = "An endpoint that refuses each send also refuses each request.",
      .hooks.ep_pending_add = stay_busy);

static ucs_status_t lose_at_wrap(uct_ep_h ep, uct_pending_req_t *request,
                                 unsigned flags)
{
    return FAULT_NTH(1 << 16) ? UCS_OK :
                                next.ep_pending_add(ep, request, flags);
}

FAULT(request_65536_is_lost, .rule = "PEND-03", .on = "posix",
      .cases = "pending/long_queue", .about = "The 65536th request never runs.",
      .hooks.ep_pending_add = lose_at_wrap);

static ucs_status_t dispatch_from_flush(uct_ep_h ep, unsigned flags,
                                        uct_completion_t *comp)
{
    next.iface_progress(ep->iface);
    return next.ep_flush(ep, flags, comp);
}

FAULT(flush_runs_requests, .rule = "PEND-03", .on = "posix",
      .cases          = "pending/flush_waits",
      .about          = "Requests run from inside uct_ep_flush.",
      .hooks.ep_flush = dispatch_from_flush);

static ucs_status_t run_again(proxy_t *proxy)
{
    ucs_status_t status = run(proxy);

    return ((status == UCS_OK) && FAULT_NTH(33)) ? UCS_INPROGRESS : status;
}

DISPATCH_FAULT(
        request_runs_twice, run_again, .rule = "PEND-04",
        .cases = "pending/order/*",
        .about = "The 33rd request stays queued after it has returned OK.");

static ucs_status_t unlink_late(proxy_t *proxy)
{
    ucs_status_t status = run(proxy);

    if (status == UCS_OK) {
        memset(proxy->request->priv, 0, sizeof(void *));
    }
    return status;
}

DISPATCH_FAULT(finished_request_is_written, unlink_late, .rule = "PEND-04",
               .cases = "pending/order/*",
               .about = "A request is written after it has returned OK.");

static ucs_status_t overrun_priv(uct_ep_h ep, uct_pending_req_t *request,
                                 unsigned flags)
{
    *(uint8_t *)(request + 1) = 0;
    return next.ep_pending_add(ep, request, flags);
}

FAULT(request_is_overrun, .rule = "PEND-04", .on = "posix",
      .cases                = "pending/order/*",
      .about                = "The byte after a request is written.",
      .hooks.ep_pending_add = overrun_priv);

static ucs_status_t drop_in_progress(proxy_t *proxy)
{
    ucs_status_t status = run(proxy);

    return (status == UCS_INPROGRESS) ? UCS_OK : status;
}

DISPATCH_FAULT(
        unfinished_request_is_dropped, drop_in_progress, .rule = "PEND-05",
        .cases = "pending/stays_queued/in_progress",
        .about = "A request that returns INPROGRESS is taken for finished.");

static ucs_status_t drop_refused(proxy_t *proxy)
{
    ucs_status_t status = run(proxy);

    return (status == UCS_ERR_NO_RESOURCE) ? UCS_OK : status;
}

DISPATCH_FAULT(
        stuck_request_is_dropped, drop_refused, .rule = "PEND-05",
        .cases = "pending/stays_queued/no_resource",
        .about = "A request that returns NO_RESOURCE is taken off the queue.");

DISPATCH_FAULT(unready_request_is_dropped, drop_refused, .rule = "PEND-10",
               .cases = "pending/stays_queued/unready",
               .about = "A request that is not ready is taken off the queue.");

static ucs_status_t swap_two(uct_ep_h ep, uct_pending_req_t *request,
                             unsigned flags)
{
    static uct_pending_req_t *held;
    ucs_status_t status;

    if (FAULT_NTH(32)) {
        held = request;
        return UCS_OK;
    }
    status = next.ep_pending_add(ep, request, flags);
    if (held != NULL) {
        next.ep_pending_add(ep, held, flags);
        held = NULL;
    }
    return status;
}

FAULT(two_requests_swap, .rule = "PEND-06", .on = "posix",
      .cases                = "pending/order/*",
      .about                = "The 32nd request runs after the 33rd.",
      .hooks.ep_pending_add = swap_two);

static ucs_status_t go_to_back(proxy_t *proxy)
{
    ucs_status_t status = run(proxy);

    return ((status == UCS_ERR_NO_RESOURCE) &&
            (add_proxy(proxy->ep, proxy->request, go_to_back) == UCS_OK)) ?
                   UCS_OK :
                   status;
}

DISPATCH_FAULT(stuck_request_goes_to_back, go_to_back, .rule = "PEND-06",
               .cases = "pending/stays_queued/no_resource",
               .about = "A request that returns NO_RESOURCE loses its place.");

/* A second endpoint to the same peer, on which nothing is ever queued. */
static ucs_status_t create_twin(const uct_ep_params_t *params, uct_ep_h *ep)
{
    ucs_status_t status = next.ep_create(params, ep);

    return (status == UCS_OK) ?
                   next.ep_create(params, FAULT_STATE(uct_ep_h, *ep)) :
                   status;
}

static void destroy_twin(uct_ep_h ep)
{
    next.ep_destroy(*FAULT_STATE(uct_ep_h, ep));
    next.ep_destroy(ep);
}

static bool in_handler;

static ucs_status_t note_handler(fault_message_t *message)
{
    ucs_status_t status;

    in_handler = true;
    status     = next.receive(message);
    in_handler = false;
    return status;
}

static ssize_t overtake_from_handler(fault_op_t *op)
{
    op->ep = in_handler ? *FAULT_STATE(uct_ep_h, op->ep) : op->ep;
    return next.post(op);
}

FAULT(reply_overtakes_requests, .rule = "PEND-07", .on = "posix",
      .cases = "pending/no_overtaking/*",
      .about = "A send from a message handler passes the queued requests.",
      .hooks = {.ep_create  = create_twin,
                .ep_destroy = destroy_twin,
                .receive    = note_handler,
                .post       = overtake_from_handler});

static void give_back_256(uct_pending_req_t *request, void *arg)
{
    const purge_t *purge = arg;

    if (FAULT_COUNT() <= 256) {
        purge->callback(request, purge->arg);
    }
}

static void purge_some(uct_ep_h ep, uct_pending_purge_callback_t callback,
                       void *arg)
{
    next.ep_pending_purge(ep, give_back_256, &(purge_t){callback, arg});
}

FAULT(purge_loses_requests, .rule = "PEND-08", .on = "posix",
      .cases = "pending/purge",
      .about = "A purge gives back only the first 256 requests.",
      .hooks.ep_pending_purge = purge_some);

static uct_ep_h first_ep;

static ucs_status_t note_first(uct_ep_h ep, uct_pending_req_t *request,
                               unsigned flags)
{
    first_ep = (first_ep != NULL) ? first_ep : ep;
    return next.ep_pending_add(ep, request, flags);
}

static void purge_neighbour(uct_ep_h ep, uct_pending_purge_callback_t callback,
                            void *arg)
{
    next.ep_pending_purge(ep, callback, arg);
    if (first_ep != NULL) {
        next.ep_pending_purge(first_ep, callback, arg);
    }
}

FAULT(purge_takes_other_endpoint, .rule = "PEND-08", .on = "posix",
      .cases = "pending/purge",
      .about = "A purge also gives back the requests of another endpoint.",
      .hooks = {.ep_pending_add   = note_first,
                .ep_pending_purge = purge_neighbour});

static ucs_status_t hog(proxy_t *proxy)
{
    static uct_ep_h owner;
    ucs_status_t status;

    if ((owner != NULL) && (owner != proxy->ep)) {
        return UCS_ERR_NO_RESOURCE;
    }
    status = run(proxy);
    owner  = (status == UCS_OK) ? NULL : proxy->ep;
    return status;
}

DISPATCH_FAULT(
        endpoint_hogs_the_queue, hog, .rule = "PEND-09",
        .cases = "pending/fairness",
        .about = "No other endpoint gets a turn until a request has finished.");

static uct_pending_callback_t declining;
static bool was_refused;

static ssize_t note_refusal(fault_op_t *op)
{
    ssize_t result = next.post(op);

    was_refused = result == UCS_ERR_NO_RESOURCE;
    return result;
}

static ucs_status_t run_while_room(uct_pending_req_t *request)
{
    ucs_status_t status;

    do {
        was_refused = false;
        status      = declining(request);
    } while ((status == UCS_ERR_NO_RESOURCE) && !was_refused);
    return status;
}

static ucs_status_t add_insisting(uct_ep_h ep, uct_pending_req_t *request,
                                  unsigned flags)
{
    if (request->func != run_while_room) {
        declining     = request->func;
        request->func = run_while_room;
    }
    return next.ep_pending_add(ep, request, flags);
}

FAULT(declining_request_is_retried_for_ever, .rule = "PEND-11", .on = "posix",
      .about = "Progress calls a request again for as long as there is room.",
      .hooks = {.post = note_refusal, .ep_pending_add = add_insisting});
