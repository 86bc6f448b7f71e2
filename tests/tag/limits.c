/* What a tag-capable iface reports, and how many receives it takes. */
#include <uct-cts/tag.h>

#include <stdlib.h>

#define LENGTH    16
#define SLOTS_MAX 65536

static void attributes(cts_t *t)
{
    const cts_entity_t *entity           = cts_entity(t);
    __typeof__(entity->attr.cap.tag) tag = entity->attr.cap.tag;

    cts_expect("TAG-01", "no-receives", tag.recv.max_outstanding > 0,
               "tag.recv.max_outstanding is 0");
    cts_expect("TAG-01", "no-recv-iov", tag.recv.max_iov > 0,
               "tag.recv.max_iov is 0");
    cts_expect("TAG-01", "empty-range", tag.recv.min_recv <= tag.recv.max_zcopy,
               "tag.recv.min_recv is %zu, above max_zcopy", tag.recv.min_recv);
    cts_expect("TAG-01", "no-bcopy-room",
               !cts_has(entity, UCT_IFACE_FLAG_TAG_EAGER_BCOPY) ||
                       (tag.eager.max_bcopy > 0),
               "tag.eager.max_bcopy is 0");
    cts_expect("TAG-01", "no-zcopy-room",
               !cts_has(entity, UCT_IFACE_FLAG_TAG_EAGER_ZCOPY) ||
                       ((tag.eager.max_zcopy > 0) && (tag.eager.max_iov > 0)),
               "tag.eager.max_zcopy or max_iov is 0");
    cts_expect("TAG-01", "no-rndv-room",
               !cts_has(entity, UCT_IFACE_FLAG_TAG_RNDV_ZCOPY) ||
                       ((tag.rndv.max_zcopy > 0) && (tag.rndv.max_iov > 0)),
               "tag.rndv.max_zcopy or max_iov is 0");
}

CTS_TAG_CASE(attributes, .about = "The limits of tag offload are usable.",
             .rules = "TAG-01", .setup = CTS_SETUP_IFACE, .ranks = 1);

static void check_full(cts_t *t, size_t slots)
{
    cts_tag_receive_t *extra = cts_tag_receive_create(t, LENGTH, slots);

    cts_check_status("TAG-11",
                     cts_tag_receive_try(t, extra, slots, CTS_TAG_ALL_BITS),
                     UCS_ERR_EXCEEDS_LIMIT);
    cts_tag_receive_free(extra);
}

static void capacity(cts_t *t)
{
    size_t slots = cts_entity(t)->attr.cap.tag.recv.max_outstanding;
    cts_tag_receive_t **receives;

    if (slots > SLOTS_MAX) {
        cts_skip("many-receives", "takes more than %d receives", SLOTS_MAX);
    }
    receives = cts_alloc(slots * sizeof(*receives));
    for (size_t i = 0; i < slots; ++i) {
        cts_context("receive %zu of %zu", i + 1, slots);
        receives[i] = cts_tag_post(t, i, CTS_TAG_ALL_BITS, LENGTH);
    }
    for (int force = 0; cts_is(t, CTS_TARGET) && (force <= 1); ++force) {
        cts_tag_receive_t *former = receives[slots / 2];

        cts_context("around a %s cancel", force ? "forced" : "reported");
        check_full(t, slots);
        cts_check_ok("TAG-10",
                     uct_iface_tag_recv_cancel(cts_entity(t)->iface,
                                               &former->context, force));
        cts_await("TAG-10", "await-cancelled",
                  "a cancelled receive to complete", force || former->done);
        receives[slots / 2] =
                cts_tag_post(t, slots / 2, CTS_TAG_ALL_BITS, LENGTH);
        cts_tag_receive_free(former);
    }
    for (size_t i = 0; i < slots; ++i) {
        cts_tag_message_t message =
                cts_tag_message(t, CTS_MIN(cts_tag_max_length(t), LENGTH), i);

        cts_context("receive %zu of %zu", i + 1, slots);
        message.tag = i;
        cts_tag_exchange(t, &message, receives[i]);
    }
    free(receives);
    cts_tag_check_drained(t);
}

CTS_TAG_CASE(capacity,
             .about =
                     "max_outstanding receives can be posted and all work; one "
                     "more is refused until a cancel frees a slot.",
             .rules = "TAG-11");

static void same_buffer(cts_t *t)
{
    cts_tag_receive_t *first = cts_tag_post(t, 1, CTS_TAG_ALL_BITS, LENGTH);
    cts_tag_receive_t second = *first;
    ucs_status_t status = cts_tag_receive_try(t, &second, 2, CTS_TAG_ALL_BITS);

    cts_expect("TAG-12", "wrong-status",
               (status == UCS_ERR_ALREADY_EXISTS) ||
                       (status == UCS_ERR_EXCEEDS_LIMIT),
               "posting the buffer again gave %s", cts_status_fact(status));
    if (status == UCS_OK) {
        cts_tag_force_cancel(t, &second);
    }
    cts_tag_force_cancel(t, first);
    cts_await("TAG-11", "await-slot",
              "the slot of a cancelled receive to come free",
              (status = cts_tag_receive_try(t, first, 2, CTS_TAG_ALL_BITS)) !=
                      UCS_ERR_EXCEEDS_LIMIT);
    cts_check("TAG-11", "wrong-status", status == UCS_OK,
              "posting the buffer after a cancel gave %s",
              cts_status_fact(status));
    cts_tag_force_cancel(t, first);
    cts_tag_receive_free(first);
}

CTS_TAG_CASE(same_buffer,
             .about = "A buffer cannot be posted again until it is cancelled.",
             .rules = "TAG-12 TAG-11", .setup = CTS_SETUP_IFACE, .ranks = 1);
