/* Faults in delivering active messages, and in their descriptors. */
#include "faults/payload.h"

#include <sys/mman.h>
#include <unistd.h>

/* A message that is to be delivered later. */
static fault_message_t held;

static void hold(const fault_message_t *message)
{
    held       = *message;
    held.data  = fault_copy(message->data, message->length);
    held.flags = 0;
}

static void let_go(void)
{
    free(held.data);
    held.data = NULL;
}

static ucs_status_t repeat_at_wrap(fault_message_t *message)
{
    if (FAULT_NTH(65536)) {
        next.receive(message);
    }
    return next.receive(message);
}

FAULT(message_65536_comes_twice, .rule = "AM-13", .on = "self",
      .cases         = "am/stream/bcopy",
      .about         = "The 65,536th message is delivered twice.",
      .hooks.receive = repeat_at_wrap);

static ucs_status_t drop_repeats(fault_message_t *message)
{
    bool repeats = (held.data != NULL) && (held.length == message->length) &&
                   (memcmp(held.data, message->data, held.length) == 0);

    let_go();
    hold(message);
    return repeats ? UCS_OK : next.receive(message);
}

FAULT(equal_messages_are_merged, .rule = "AM-13", .on = "self",
      .cases         = "am/contents/bcopy",
      .about         = "A message that equals the one before it is taken for a "
                       "duplicate.",
      .hooks.receive = drop_repeats);

static ucs_status_t overtake_if(bool is_slow, fault_message_t *message)
{
    ucs_status_t status;

    if (is_slow) {
        hold(message);
        return UCS_OK;
    }
    status = next.receive(message);
    if (held.data != NULL) {
        next.receive(&held);
        let_go();
    }
    return status;
}

static ucs_status_t overtake_once(fault_message_t *message)
{
    return overtake_if(FAULT_NTH(40000), message);
}

FAULT(message_40000_is_overtaken, .rule = "AM-14", .on = "self",
      .cases         = "am/stream/short",
      .about         = "The 40,000th message comes after the next one.",
      .hooks.receive = overtake_once);

static ucs_status_t overtake_bcopy(fault_message_t *message)
{
    static bool was_short;
    bool is_bcopy = message->flags & UCT_CB_PARAM_FLAG_DESC;
    bool is_slow  = is_bcopy && was_short && FAULT_NTH(50);

    was_short = !is_bcopy;
    return overtake_if(is_slow, message);
}

FAULT(bcopy_after_short_is_overtaken, .rule = "AM-14", .on = "posix",
      .cases = "am/both_ways",
      .about = "The 50th bcopy that follows a short message comes late.",
      .hooks.receive = overtake_bcopy);

static ucs_status_t claim_descriptor(fault_message_t *message)
{
    message->flags |= UCT_CB_PARAM_FLAG_DESC;
    return next.receive(message);
}

FAULT(queue_slot_passes_for_descriptor, .rule = "AM-16", .on = "posix",
      .cases = "am/all_descriptors_kept",
      .about = "Short messages, which lie in the queue, come with the DESC "
               "flag.",
      .hooks.receive = claim_descriptor);

static ucs_status_t reuse_one_kept(fault_message_t *message)
{
    ucs_status_t status = next.receive(message);

    return ((status == UCS_INPROGRESS) && FAULT_NTH(600)) ? UCS_OK : status;
}

FAULT(kept_descriptor_600_is_reused, .rule = "AM-16", .on = "posix",
      .cases = "am/descriptors/aligned",
      .about = "The 600th descriptor that a handler keeps is used again.",
      .hooks.receive = reuse_one_kept);

static ucs_status_t reclaim_old(fault_message_t *message)
{
    static uint8_t *kept[64];
    static size_t count, age;
    ucs_status_t status = next.receive(message);

    if (status == UCS_INPROGRESS) {
        kept[count++ % 64] = message->data;
        age                = 0;
    } else if (++age == 65536) {
        for (size_t i = 0; (i < count) && (i < 64); ++i) {
            *kept[i] ^= 1;
        }
    }
    return status;
}

FAULT(kept_descriptors_expire, .rule = "AM-16", .on = "posix",
      .cases = "am/descriptors/headroom",
      .about = "Kept descriptors are overwritten 65,536 messages later.",
      .hooks.receive = reclaim_old);

static ucs_status_t write_into_headroom(fault_message_t *message)
{
    size_t headroom     = fault_iface(message->iface)->params.rx_headroom;
    ucs_status_t status = next.receive(message);

    if ((status == UCS_INPROGRESS) && (headroom > 0)) {
        ((uint8_t *)message->data)[-1] = 0;
    }
    return status;
}

FAULT(headroom_is_written_after_handler, .rule = "AM-17", .on = "posix",
      .cases = "am/descriptors/headroom",
      .about = "The last byte of a kept descriptor's headroom is cleared.",
      .hooks.receive = write_into_headroom);

static ucs_status_t ignore_align_offset(uct_md_h md, uct_worker_h worker,
                                        const uct_iface_params_t *params,
                                        const uct_iface_config_t *config,
                                        uct_iface_h *iface)
{
    uct_iface_params_t changed = *params;

    changed.field_mask &= ~(uint64_t)UCT_IFACE_PARAM_FIELD_AM_ALIGN_OFFSET;
    return next.iface_open(md, worker, &changed, config, iface);
}

FAULT(am_align_offset_is_ignored, .rule = "AM-18", .on = "posix",
      .cases = "am/descriptors/offset",
      .about = "The data itself is aligned, whatever am_align_offset says.",
      .hooks.iface_open = ignore_align_offset);

static ucs_status_t drop_at_33rd_descriptor(fault_message_t *message)
{
    return ((message->flags & UCT_CB_PARAM_FLAG_DESC) && FAULT_NTH(33)) ?
                   UCS_OK :
                   next.receive(message);
}

FAULT(empty_pool_drops_a_message, .rule = "AM-19", .on = "posix",
      .cases         = "am/all_descriptors_kept",
      .about         = "The message that needs a 33rd descriptor is dropped.",
      .hooks.receive = drop_at_33rd_descriptor);

static __thread fault_message_t *handling;

static ucs_status_t note_handling(fault_message_t *message)
{
    fault_message_t *outer = handling;
    ucs_status_t status;

    handling = message;
    status   = next.receive(message);
    handling = outer;
    return status;
}

FAULT_WHEN(send_from_handler_fails, FAULT_AM_BCOPY, handling != NULL,
           fault_reject, .rule = "AM-20", .on = "posix",
           .cases = "am/reply/bcopy", .hooks.receive = note_handling,
           .about = "A bcopy from within a handler gives INVALID_PARAM.");

static ssize_t clobber_request(fault_post_t post, fault_op_t *op)
{
    *(uint8_t *)handling->data = (uint8_t)op->short_header;
    return post(op);
}

FAULT_WHEN(reply_overwrites_request, FAULT_AM_SHORT, handling != NULL,
           clobber_request, .rule = "AM-20", .on = "self",
           .cases = "am/reply/short", .hooks.receive = note_handling,
           .about = "A send from within a handler overwrites the handler's "
                    "message.");

/* Mapped at load time, so that all processes forked later share it. */
static _Atomic pid_t *last_sender;

__attribute__((constructor)) static void share_last_sender(void)
{
    last_sender = mmap(NULL, sizeof(*last_sender), PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

static ssize_t spoil_after_rival(fault_post_t post, fault_op_t *op)
{
    static bool has_sent;
    bool has_rival = has_sent && (*last_sender != getpid());
    ssize_t result = has_rival ? fault_spoil(post, op) : post(op);

    if (result >= 0) {
        has_sent     = true;
        *last_sender = getpid();
    }
    return result;
}

FAULT_WHEN(senders_spoil_each_other, FAULT_AM, serial > 100, spoil_after_rival,
           .rule = "AM-21", .on = "posix", .cases = "am/many_senders",
           .about = "A message is wrong if another process has sent since the "
                    "one before.");
