/* The odd limits and capabilities that real transports have. */
#include "fault.h"

#define RMA_FLAGS \
    (UCT_IFACE_FLAG_PUT_SHORT | UCT_IFACE_FLAG_PUT_BCOPY | \
     UCT_IFACE_FLAG_GET_SHORT | UCT_IFACE_FLAG_GET_BCOPY)
#define AM_FLAGS \
    (UCT_IFACE_FLAG_AM_SHORT | UCT_IFACE_FLAG_AM_BCOPY | \
     UCT_IFACE_FLAG_AM_ZCOPY)
#define ZCOPY_FLAGS (UCT_IFACE_FLAG_PUT_ZCOPY | UCT_IFACE_FLAG_GET_ZCOPY)

#define TINY_SHORT 21  /* srd's */
#define MIN_ZCOPY  128 /* rocm_ipc's */

/* A mode that changes the attributes by a function, and refuses the operations
 * `op` for which the condition holds. */
#define FAULT_SHAPE(_name, _is_refused, ...) \
    static ucs_status_t _name##_query(uct_iface_h iface, \
                                      uct_iface_attr_t *attr) \
    { \
        ucs_status_t status = next.iface_query(iface, attr); \
\
        _name(attr); \
        return status; \
    } \
    static ssize_t _name##_post(fault_op_t *op) \
    { \
        return (_is_refused) ? UCS_ERR_INVALID_PARAM : next.post(op); \
    } \
    FAULT_MODE(_name, .depth = FAULT_DEPTH_PROTOCOL, \
               .hooks.iface_query = _name##_query, .hooks.post = _name##_post, \
               __VA_ARGS__)

static void tiny_short(uct_iface_attr_t *attr)
{
    attr->cap.am.max_short  = TINY_SHORT;
    attr->cap.put.max_short = TINY_SHORT;
}

FAULT_SHAPE(tiny_short,
            (op->kind &
             (FAULT_AM_SHORT | FAULT_AM_SHORT_IOV | FAULT_PUT_SHORT)) &&
                    (fault_length(op) > TINY_SHORT),
            .on = "posix", .about = "A short operation takes 21 bytes.");

static void min_zcopy(uct_iface_attr_t *attr)
{
    attr->cap.put.min_zcopy = attr->cap.get.min_zcopy = MIN_ZCOPY;
}

FAULT_SHAPE(min_zcopy,
            (op->kind & (FAULT_PUT_ZCOPY | FAULT_GET_ZCOPY)) &&
                    (fault_length(op) < MIN_ZCOPY),
            .on = "cma", .about = "A zero-copy put or get needs 128 bytes.");

static void zcopy_only(uct_iface_attr_t *attr)
{
    attr->cap.flags &= ~(RMA_FLAGS | AM_FLAGS | UCT_IFACE_FLAG_ATOMIC_CPU);
    memset(&attr->cap.atomic32, 0, sizeof(attr->cap.atomic32));
    memset(&attr->cap.atomic64, 0, sizeof(attr->cap.atomic64));
}

FAULT_SHAPE(zcopy_only, !(op->kind & (FAULT_PUT_ZCOPY | FAULT_GET_ZCOPY)),
            .on    = "tcp",
            .cases = "ep/* error/* event/* fence/* flush/* iface/* lifecycle/* "
                     "pending/* progress/* rma/*",
            .about = "There are only zero-copy puts and gets, as on gga_mlx5.");

static void no_host_ops(uct_iface_attr_t *attr)
{
    zcopy_only(attr);
    attr->cap.flags &=
            ~(ZCOPY_FLAGS | UCT_IFACE_FLAG_EP_CHECK | UCT_IFACE_FLAG_PENDING);
}

static ucs_status_t refuse_iface_call(uct_iface_h iface, unsigned flags)
{
    return UCS_ERR_UNSUPPORTED;
}

FAULT_SHAPE(no_host_ops, true, .on = "cma",
            .hooks.iface_fence = refuse_iface_call,
            .about             = "The host can only connect, as on rc_gda.");

static void md_only(uct_iface_attr_t *attr)
{
    no_host_ops(attr);
    attr->max_num_eps = 0;
}

static ucs_status_t refuse_create(const uct_ep_params_t *params, uct_ep_h *ep)
{
    return UCS_ERR_UNSUPPORTED;
}

static ucs_status_t refuse_flush(uct_iface_h iface, unsigned flags,
                                 uct_completion_t *comp)
{
    return UCS_ERR_UNSUPPORTED;
}

FAULT_SHAPE(md_only, true, .on = "cma", .hooks.ep_create = refuse_create,
            .hooks.iface_flush = refuse_flush,
            .hooks.iface_fence = refuse_iface_call,
            .about = "Only the memory domain works, as on gaudi_gdr.");

static void no_ep_check(uct_iface_attr_t *attr)
{
    attr->cap.flags &= ~UCT_IFACE_FLAG_EP_CHECK;
}

static ucs_status_t refuse_check(uct_ep_h ep, unsigned flags,
                                 uct_completion_t *comp)
{
    return UCS_ERR_UNSUPPORTED;
}

FAULT_SHAPE(
        no_ep_check, false, .on = "tcp",
        .cases          = "error/* lifecycle/receiver_exits/*",
        .hooks.ep_check = refuse_check,
        .about = "Only a send can find a dead peer, as on srd and dc_mlx5.");
