/* Faults in the limits and the sends of tag offload. */
#include "fault.h"

#define TAG_FAULT(_name, ...) \
    FAULT(_name, .on = "posix", .needs = "tag", __VA_ARGS__)

static ucs_status_t no_receive_entries(uct_iface_h iface,
                                       uct_iface_attr_t *attr)
{
    ucs_status_t status = next.iface_query(iface, attr);

    attr->cap.tag.recv.max_iov = 0;
    return status;
}

TAG_FAULT(tag_max_iov_is_zero, .rule = "TAG-01",
          .about             = "tag.recv.max_iov is 0.",
          .hooks.iface_query = no_receive_entries);

static ucs_status_t one_more_slot(uct_iface_h iface, uct_iface_attr_t *attr)
{
    ucs_status_t status = next.iface_query(iface, attr);

    ++attr->cap.tag.recv.max_outstanding;
    return status;
}

TAG_FAULT(tag_slots_are_overstated, .rule = "TAG-11", .cases = "tag/capacity",
          .about             = "max_outstanding is one too high.",
          .hooks.iface_query = one_more_slot);

static ssize_t narrow_immediate(uct_ep_h ep, uct_tag_t tag, uint64_t imm,
                                uct_pack_callback_t pack, void *arg,
                                unsigned flags)
{
    return next.ep_tag_eager_bcopy(ep, tag, (uint32_t)imm, pack, arg, flags);
}

TAG_FAULT(tag_immediate_has_32_bits, .rule = "TAG-02",
          .about = "The upper half of a bcopy's immediate value is lost.",
          .hooks.ep_tag_eager_bcopy = narrow_immediate);

static ucs_status_t skip_fourth_entry(uct_ep_h ep, uct_tag_t tag, uint64_t imm,
                                      const uct_iov_t *iov, size_t iovcnt,
                                      unsigned flags, uct_completion_t *comp)
{
    return next.ep_tag_eager_zcopy(ep, tag, imm, iov, iovcnt - (iovcnt == 4),
                                   flags, comp);
}

TAG_FAULT(tag_zcopy_skips_last_slot, .rule = "TAG-02",
          .about = "The last iov slot of an eager zcopy is not sent.",
          .hooks.ep_tag_eager_zcopy = skip_fourth_entry);

static ucs_status_t drop_empty(uct_ep_h ep, uct_tag_t tag, const void *data,
                               size_t length)
{
    return (length == 0) ? UCS_OK :
                           next.ep_tag_eager_short(ep, tag, data, length);
}

TAG_FAULT(empty_tag_short_is_dropped, .rule = "TAG-02",
          .about                    = "An empty short message is not sent.",
          .hooks.ep_tag_eager_short = drop_empty);

static ssize_t repeat_rarely(uct_ep_h ep, uct_tag_t tag, uint64_t imm,
                             uct_pack_callback_t pack, void *arg,
                             unsigned flags)
{
    ssize_t result = next.ep_tag_eager_bcopy(ep, tag, imm, pack, arg, flags);

    return ((result >= 0) && FAULT_NTH(65537)) ? UCS_ERR_NO_RESOURCE : result;
}

TAG_FAULT(refused_tag_send_arrives, .rule = "TAG-13", .cases = "tag/stream/*",
          .about = "Message 65537 is sent, though the call gives NO_RESOURCE.",
          .hooks.ep_tag_eager_bcopy = repeat_rarely);

static ucs_status_t drop_when_full(uct_ep_h ep, uct_tag_t tag,
                                   const void *header, unsigned length,
                                   unsigned flags)
{
    ucs_status_t status =
            next.ep_tag_rndv_request(ep, tag, header, length, flags);

    return (status == UCS_ERR_NO_RESOURCE) ? UCS_OK : status;
}

TAG_FAULT(tag_request_is_lost_when_full, .rule = "TAG-13",
          .cases = "tag/back_pressure/*",
          .about = "A request that finds no room is dropped, with OK.",
          .hooks.ep_tag_rndv_request = drop_when_full);

static ucs_status_t cut_long_header(uct_ep_h ep, uct_tag_t tag,
                                    const void *header, unsigned length,
                                    unsigned flags)
{
    return next.ep_tag_rndv_request(ep, tag, header, length - (length > 119),
                                    flags);
}

TAG_FAULT(longest_tag_request_is_cut, .rule = "TAG-09",
          .about = "A request with the longest header loses its last byte.",
          .hooks.ep_tag_rndv_request = cut_long_header);

static void ignore(uct_completion_t *comp)
{
}

static ucs_status_ptr_t complete_at_once(uct_ep_h ep, uct_tag_t tag,
                                         const void *header, unsigned length,
                                         const uct_iov_t *iov, size_t iovcnt,
                                         unsigned flags, uct_completion_t *comp)
{
    static uct_completion_t unheard = {ignore};
    void *handle = next.ep_tag_rndv_zcopy(ep, tag, header, length, iov, iovcnt,
                                          flags, &unheard);

    if (!UCS_PTR_IS_ERR(handle)) {
        fault_complete_later(ep->iface, 1, comp, UCS_OK);
    }
    return handle;
}

TAG_FAULT(rendezvous_completes_early, .rule = "TAG-07",
          .about = "A rendezvous completes once its offer has been sent.",
          .hooks.ep_tag_rndv_zcopy = complete_at_once);

static ucs_status_ptr_t shift_long_source(uct_ep_h ep, uct_tag_t tag,
                                          const void *header, unsigned length,
                                          const uct_iov_t *iov, size_t iovcnt,
                                          unsigned flags,
                                          uct_completion_t *comp)
{
    uct_iov_t entry = *iov;

    entry.buffer = (char *)entry.buffer - (entry.length == 65536);
    return next.ep_tag_rndv_zcopy(ep, tag, header, length, &entry, 1, flags,
                                  comp);
}

TAG_FAULT(rendezvous_address_is_off, .rule = "TAG-07",
          .cases = "tag/rndv_unexpected/*",
          .about = "The offer of 64 KiB names an address one byte too low.",
          .hooks.ep_tag_rndv_zcopy = shift_long_source);

static ucs_status_ptr_t note_completion(uct_ep_h ep, uct_tag_t tag,
                                        const void *header, unsigned length,
                                        const uct_iov_t *iov, size_t iovcnt,
                                        unsigned flags, uct_completion_t *comp)
{
    void *handle = next.ep_tag_rndv_zcopy(ep, tag, header, length, iov, iovcnt,
                                          flags, comp);

    *FAULT_STATE(uct_completion_t *, handle) = comp;
    return handle;
}

static ucs_status_t remember_cancelled(uct_ep_h ep, void *handle)
{
    *FAULT_STATE(uct_completion_t *, ep) =
            *FAULT_STATE(uct_completion_t *, handle);
    return next.ep_tag_rndv_cancel(ep, handle);
}

static void complete_cancelled(uct_ep_h ep)
{
    fault_complete(*FAULT_STATE(uct_completion_t *, ep), UCS_ERR_CANCELED);
    next.ep_destroy(ep);
}

TAG_FAULT(cancelled_rendezvous_completes, .rule = "TAG-08",
          .about = "Destroying an endpoint completes a cancelled rendezvous.",
          .hooks = {.ep_tag_rndv_zcopy  = note_completion,
                    .ep_tag_rndv_cancel = remember_cancelled,
                    .ep_destroy         = complete_cancelled});

static ucs_status_t cancel_neighbour(uct_ep_h ep, void *handle)
{
    next.ep_tag_rndv_cancel(ep, (char *)handle + 1);
    return next.ep_tag_rndv_cancel(ep, handle);
}

TAG_FAULT(rendezvous_cancel_hits_neighbour, .rule = "TAG-08",
          .about = "Cancelling a rendezvous also cancels the next one.",
          .hooks.ep_tag_rndv_cancel = cancel_neighbour);
