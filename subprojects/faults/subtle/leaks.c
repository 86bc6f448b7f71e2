/* Small leaks, each on one path. */
#include "fault.h"

#include <sys/mman.h>
#include <unistd.h>

static void leak_heap(bool condition)
{
    static void *chain;

    if (condition) {
        chain = fault_copy(&chain, sizeof(chain));
    }
}

#define LEAK(_name, ...) FAULT(_name, .rule = "ERR-16", __VA_ARGS__)

#define LEAK_ON_POST(_name, _condition, ...) \
    static ssize_t _name(fault_op_t *op) \
    { \
        ssize_t result = next.post(op); \
\
        leak_heap(_condition); \
        return result; \
    } \
    LEAK(_name, .hooks.post = _name, __VA_ARGS__)

LEAK_ON_POST(gathering_put_leaks,
             (op->kind == FAULT_PUT_ZCOPY) && (op->iovcnt > 1), .on = "cma",
             .about = "Each put of several entries leaks a few bytes.");
LEAK_ON_POST(cswap_leaks, op->kind == FAULT_ATOMIC_CSWAP, .on = "self",
             .about = "Each compare-and-swap leaks a few bytes.");
LEAK_ON_POST(refused_send_leaks, result == UCS_ERR_NO_RESOURCE, .on = "posix",
             .about = "Each refused send leaks a few bytes.");
LEAK_ON_POST(zcopy_without_completion_leaks,
             (op->kind & FAULT_ZCOPY) && (op->comp == NULL), .on = "cma",
             .about = "Each zcopy without a completion leaks a few bytes.");

static ucs_status_t leak_on_flush(uct_ep_h ep, unsigned flags,
                                  uct_completion_t *comp)
{
    leak_heap(comp != NULL);
    return next.ep_flush(ep, flags, comp);
}

LEAK(flush_with_completion_leaks, .on = "cma",
     .about          = "Each flush with a completion leaks a few bytes.",
     .hooks.ep_flush = leak_on_flush);

static ucs_status_t leak_on_fence(uct_ep_h ep, unsigned flags)
{
    leak_heap(true);
    return next.ep_fence(ep, flags);
}

LEAK(fence_leaks, .on = "self", .about = "Each fence leaks a few bytes.",
     .hooks.ep_fence = leak_on_fence);

static ucs_status_t leak_on_pending(uct_ep_h ep, uct_pending_req_t *request,
                                    unsigned flags)
{
    ucs_status_t status = next.ep_pending_add(ep, request, flags);

    leak_heap(status == UCS_OK);
    return status;
}

LEAK(pending_request_leaks, .on = "posix",
     .about                = "Each pending request leaks a few bytes.",
     .hooks.ep_pending_add = leak_on_pending);

static ucs_status_t leak_on_arm(uct_iface_h iface, unsigned events)
{
    leak_heap(true);
    return next.iface_event_arm(iface, events);
}

LEAK(arming_leaks, .on = "posix", .about = "Each arming leaks a few bytes.",
     .hooks.iface_event_arm = leak_on_arm);

static ucs_status_t leak_on_unpack(uct_component_h component,
                                   const void *packed, uct_rkey_bundle_t *key)
{
    leak_heap(true);
    return next.rkey_unpack(component, packed, key);
}

FAULT(unpacked_key_leaks, .rule = "MD-17", .on = "posix",
      .about             = "Each unpacked key leaks a few bytes.",
      .hooks.rkey_unpack = leak_on_unpack);

static void leak_address_space(uct_ep_h ep)
{
    (void)mmap(NULL, getpagesize(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
               0);
    next.ep_destroy(ep);
}

FAULT(endpoint_leaks_address_space, .rule = "EP-09", .on = "posix",
      .about = "Each endpoint leaks a page of a mapping, which merges with the "
               "last.",
      .hooks.ep_destroy = leak_address_space);
