/* The contract: tag matching offload. */
#include <uct-cts.h>

CTS_RULES(
        tag,
        {.id    = "TAG-01",
         .level = CTS_MUST,
         .text  = "A tag-capable iface has non-zero `tag.recv.max_outstanding` "
                  "and `max_iov`, and `min_recv <= max_zcopy`.",
         .applies = "any `TAG_*`",
         .basis   = "use: UCP offload thresholds"},
        {.id      = "TAG-02",
         .level   = CTS_MUST,
         .text    = "`uct_ep_tag_eager_short`, `uct_ep_tag_eager_bcopy` and "
                    "`uct_ep_tag_eager_zcopy`, up to the `tag.eager` limits, fill "
                    "a matching `uct_iface_tag_recv_zcopy` and report tag, length "
                    "and immediate (0 for short).",
         .applies = "`TAG_EAGER_SHORT`, `TAG_EAGER_BCOPY`, `TAG_EAGER_ZCOPY`",
         .basis   = "doc: those calls, uct_tag_context"},
        {.id    = "TAG-03",
         .level = CTS_MUST,
         .text = "A match calls `tag_consumed_cb` once, before `completed_cb`; "
                 "the bytes are in the buffer or in `inline_data`.",
         .applies = "any `TAG_*`",
         .basis   = "doc: uct_tag_context; use: test_tag"},
        {.id    = "TAG-04",
         .level = CTS_MUST,
         .text  = "Only bits in the mask are compared, and of several matching "
                  "receives the oldest wins.",
         .applies = "any `TAG_*`",
         .basis   = "doc: uct_iface_tag_recv_zcopy; use: UCP match order"},
        {.id      = "TAG-05",
         .level   = CTS_MUST,
         .text    = "An unmatched eager message goes to `eager_cb`; fragments "
                    "come in order, marked first and more, sharing one context; "
                    "descriptors can be held.",
         .applies = "`TAG_EAGER_*`",
         .basis   = "doc: uct_tag_unexp_eager_cb_t"},
        {.id    = "TAG-06",
         .level = CTS_MUST,
         .text = "A message longer than the receive completes it as truncated, "
                 "with nothing copied.",
         .applies = "any `TAG_*`",
         .basis   = "doc: uct_tag_context.completed_cb"},
        {.id    = "TAG-07",
         .level = CTS_MUST,
         .text = "`uct_ep_tag_rndv_zcopy`, within the `tag.rndv` limits, fills "
                 "a matching receive and then completes at the sender; "
                 "unmatched, it gives `rndv_cb` the header, address, length "
                 "and a usable key.",
         .applies = "`TAG_RNDV_ZCOPY`",
         .basis   = "doc: uct_ep_tag_rndv_zcopy, uct_tag_unexp_rndv_cb_t"},
        {.id    = "TAG-08",
         .level = CTS_MUST,
         .text  = "After `uct_ep_tag_rndv_cancel` the send's completion never "
                  "runs.",
         .applies = "`TAG_RNDV_ZCOPY`",
         .basis   = "doc: uct_ep_tag_rndv_cancel"},
        {.id    = "TAG-09",
         .level = CTS_MUST,
         .text  = "`uct_ep_tag_rndv_request` brings its header to the matching "
                  "context's `rndv_cb`, or else to the unexpected callback.",
         .applies = "`TAG_RNDV_ZCOPY`",
         .basis   = "doc: uct_ep_tag_rndv_request"},
        {.id      = "TAG-10",
         .level   = CTS_MUST,
         .text    = "`uct_iface_tag_recv_cancel` completes the receive as "
                    "cancelled or matched; if forced, it calls nothing and the "
                    "tag no longer matches.",
         .applies = "any `TAG_*`",
         .basis   = "doc: uct_iface_tag_recv_cancel"},
        {.id    = "TAG-11",
         .level = CTS_MUST,
         .text  = "Posting past capacity gives `EXCEEDS_LIMIT`, and posting a "
                  "context twice `ALREADY_EXISTS`; cancelling frees the slot.",
         .applies = "any `TAG_*`",
         .basis =
                 "doc: uct_iface_tag_recv_zcopy; use: test_tag.tag_post_same"});
