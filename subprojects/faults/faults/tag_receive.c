/* Faults in the receives and the callbacks of tag offload. */
#include "fault.h"

#define TAG_FAULT(_name, ...) \
    FAULT(_name, .on = "posix", .needs = "tag", __VA_ARGS__)

#define POST_HOOK(_name) \
    static ucs_status_t _name(uct_iface_h iface, uct_tag_t tag, \
                              uct_tag_t mask, const uct_iov_t *iov, \
                              size_t iovcnt, uct_tag_context_t *context)

POST_HOOK(ignore_bit_47)
{
    return next.iface_tag_recv_zcopy(iface, tag, mask & ~(UINT64_C(1) << 47),
                                     iov, iovcnt, context);
}

TAG_FAULT(tag_bit_47_is_not_compared, .rule = "TAG-04",
          .about                      = "Bit 47 of the tag is never compared.",
          .hooks.iface_tag_recv_zcopy = ignore_bit_47);

POST_HOOK(widen_low_half)
{
    return next.iface_tag_recv_zcopy(iface, tag, mask | (mask >> 32), iov,
                                     iovcnt, context);
}

TAG_FAULT(tag_mask_leaks_downward, .rule = "TAG-04",
          .about = "The upper half of the mask also applies to the lower.",
          .hooks.iface_tag_recv_zcopy = widen_low_half);

POST_HOOK(repost_wildcard_last)
{
    static struct {
        uct_iov_t iov[8];
        size_t iovcnt;
        uct_tag_context_t *context;
    } wildcard;
    ucs_status_t status =
            next.iface_tag_recv_zcopy(iface, tag, mask, iov, iovcnt, context);

    if (mask == 0) {
        memcpy(wildcard.iov, iov, iovcnt * sizeof(*iov));
        wildcard.iovcnt  = iovcnt;
        wildcard.context = context;
    } else if (wildcard.context != NULL) {
        next.iface_tag_recv_cancel(iface, wildcard.context, 1);
        next.iface_tag_recv_zcopy(iface, 0, 0, wildcard.iov, wildcard.iovcnt,
                                  wildcard.context);
        wildcard.context = NULL;
    }
    return status;
}

TAG_FAULT(exact_receive_overtakes_wildcard, .rule = "TAG-04",
          .cases = "tag/oldest_wins/*",
          .about = "An exact receive wins over an older wildcard.",
          .hooks.iface_tag_recv_zcopy = repost_wildcard_last);

POST_HOOK(round_capacity_up)
{
    fault_op_t op = {.iov = iov, .iovcnt = iovcnt};

    FAULT_OWN_IOV(&op)
    [iovcnt - 1].length += fault_iov_length(iov, iovcnt) == 63;
    return next.iface_tag_recv_zcopy(iface, tag, mask, op.iov, iovcnt, context);
}

TAG_FAULT(tag_receive_overflows_by_one, .rule = "TAG-06",
          .about = "A receive of 63 bytes takes a message of 64.",
          .hooks.iface_tag_recv_zcopy = round_capacity_up);

POST_HOOK(hide_limit)
{
    ucs_status_t status =
            next.iface_tag_recv_zcopy(iface, tag, mask, iov, iovcnt, context);

    return (status < 0) ? UCS_OK : status;
}

TAG_FAULT(excess_tag_receive_is_dropped, .rule = "TAG-11",
          .cases = "tag/capacity",
          .about = "A receive past the limit is dropped, with OK.",
          .hooks.iface_tag_recv_zcopy = hide_limit);

TAG_FAULT(tag_buffer_is_posted_twice, .rule = "TAG-12",
          .about                      = "Posting a buffer again gives OK.",
          .hooks.iface_tag_recv_zcopy = hide_limit);

static ucs_status_t never_force(uct_iface_h iface, uct_tag_context_t *context,
                                int force)
{
    return next.iface_tag_recv_cancel(iface, context, 0);
}

TAG_FAULT(forced_tag_cancel_is_reported, .rule = "TAG-10",
          .about                       = "A forced cancel calls completed_cb.",
          .hooks.iface_tag_recv_cancel = never_force);

static ucs_status_t always_force(uct_iface_h iface, uct_tag_context_t *context,
                                 int force)
{
    return next.iface_tag_recv_cancel(iface, context, force || FAULT_NTH(50));
}

TAG_FAULT(fiftieth_tag_cancel_is_silent, .rule = "TAG-10",
          .about = "The fiftieth cancel never completes its receive.",
          .hooks.iface_tag_recv_cancel = always_force);

/* The faults below replace callbacks of the context, and keep the real ones. */
static uct_tag_context_t real;

#define REPLACE(_name, ...) \
    POST_HOOK(_name) \
    { \
        real = *context; \
        __VA_ARGS__; \
        return next.iface_tag_recv_zcopy(iface, tag, mask, iov, iovcnt, \
                                         context); \
    }

static void consume_twice(uct_tag_context_t *context)
{
    real.tag_consumed_cb(context);
    real.tag_consumed_cb(context);
}

REPLACE(post_consumed_twice, context->tag_consumed_cb = consume_twice)

TAG_FAULT(tag_is_consumed_twice, .rule = "TAG-03",
          .about                      = "tag_consumed_cb runs twice.",
          .hooks.iface_tag_recv_zcopy = post_consumed_twice);

static void hide_inline_data(uct_tag_context_t *context, uct_tag_t tag,
                             uint64_t imm, size_t length, void *inline_data,
                             ucs_status_t status)
{
    real.completed_cb(context, tag, imm, length,
                      (length == 32) ? NULL : inline_data, status);
}

REPLACE(post_inline_hidden, context->completed_cb = hide_inline_data)

TAG_FAULT(tag_inline_data_is_lost, .rule = "TAG-03",
          .about = "32 bytes are neither in the buffer nor in inline_data.",
          .hooks.iface_tag_recv_zcopy = post_inline_hidden);

static void report_posted_tag(uct_tag_context_t *context, uct_tag_t tag,
                              uint64_t imm, size_t length, void *inline_data,
                              ucs_status_t status)
{
    real.completed_cb(context, *FAULT_STATE(uct_tag_t, context), imm, length,
                      inline_data, status);
}

REPLACE(post_own_tag, context->completed_cb = report_posted_tag,
        *FAULT_STATE(uct_tag_t, context) = tag)

TAG_FAULT(tag_receive_reports_own_tag, .rule = "TAG-04",
          .about = "A receive reports its own tag, not the sender's.",
          .hooks.iface_tag_recv_zcopy = post_own_tag);

static void unmark_inline(uct_tag_context_t *context, uct_tag_t tag,
                          const void *header, unsigned length,
                          ucs_status_t status, unsigned flags)
{
    real.rndv_cb(context, tag, header, length, status, 0);
}

REPLACE(post_unmarked, context->rndv_cb = unmark_inline)

TAG_FAULT(tag_request_is_not_marked_inline, .rule = "TAG-09",
          .about = "A header in temporary memory is not marked as inline.",
          .hooks.iface_tag_recv_zcopy = post_unmarked);

static uct_tag_unexp_eager_cb_t real_eager;

#define EAGER_HOOK(_name) \
    static ucs_status_t _name(void *arg, void *data, size_t length, \
                              unsigned flags, uct_tag_t tag, uint64_t imm, \
                              void **context); \
\
    static ucs_status_t open_##_name(uct_md_h md, uct_worker_h worker, \
                                     const uct_iface_params_t *params, \
                                     const uct_iface_config_t *config, \
                                     uct_iface_h *iface) \
    { \
        uct_iface_params_t changed = *params; \
\
        real_eager       = params->eager_cb; \
        changed.eager_cb = _name; \
        return next.iface_open(md, worker, &changed, config, iface); \
    } \
\
    static ucs_status_t _name(void *arg, void *data, size_t length, \
                              unsigned flags, uct_tag_t tag, uint64_t imm, \
                              void **context)

EAGER_HOOK(lose_context)
{
    void *fresh = NULL;

    return real_eager(arg, data, length, flags, tag, imm,
                      (flags & UCT_CB_PARAM_FLAG_FIRST) ? context : &fresh);
}

TAG_FAULT(tag_fragment_loses_context, .rule = "TAG-05",
          .about            = "Later fragments lack the context of the first.",
          .hooks.iface_open = open_lose_context);

EAGER_HOOK(mark_all_first)
{
    return real_eager(arg, data, length, flags | UCT_CB_PARAM_FLAG_FIRST, tag,
                      imm, context);
}

TAG_FAULT(each_tag_fragment_is_first, .rule = "TAG-05",
          .about            = "Each fragment is marked as the first.",
          .hooks.iface_open = open_mark_all_first);

EAGER_HOOK(reuse_held)
{
    ucs_status_t status =
            real_eager(arg, data, length, flags, tag, imm, context);

    if ((status == UCS_INPROGRESS) && FAULT_NTH(100)) {
        *(char *)data ^= 1;
    }
    return status;
}

TAG_FAULT(held_tag_descriptor_changes, .rule = "TAG-05",
          .cases            = "tag/held_descriptors/*",
          .about            = "The hundredth held descriptor is written to.",
          .hooks.iface_open = open_reuse_held);
