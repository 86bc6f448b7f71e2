/* The contract: tag matching offload. */
#include <uct-cts/catalog.h>

CTS_RULES(
        tag,
        {.id    = "TAG-01",
         .level = CTS_MUST,
         .text = "A tag-capable iface has non-zero limits for its receives and "
                 "for each bcopy, zcopy and rendezvous send, and `min_recv <= "
                 "max_zcopy`.",
         .applies = "any `TAG_*`",
         .basis   = "use: UCP offload thresholds"},
        {.id      = "TAG-02",
         .level   = CTS_MUST,
         .text    = "An eager tag send within the `tag.eager` limits fills a "
                    "matching receive, and reports tag, length and immediate (0 "
                    "for short).",
         .applies = "`TAG_EAGER_SHORT`, `TAG_EAGER_BCOPY`, `TAG_EAGER_ZCOPY`",
         .basis   = "doc: uct_ep_tag_eager_short, uct_ep_tag_eager_bcopy, "
                    "uct_ep_tag_eager_zcopy, uct_tag_context"},
        {.id      = "TAG-03",
         .level   = CTS_MUST,
         .text    = "A match calls `tag_consumed_cb` once, then completes the "
                    "receive once; the bytes are in the buffer or in "
                    "`inline_data`.",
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
        {.id      = "TAG-06",
         .level   = CTS_MUST,
         .text    = "An eager message longer than the receive completes it as "
                    "truncated, with nothing copied.",
         .applies = "`TAG_EAGER_*`",
         .basis   = "doc: uct_tag_context.completed_cb"},
        {.id    = "TAG-07",
         .level = CTS_MUST,
         .text  = "A rendezvous within the `tag.rndv` limits fills a matching "
                  "receive and then completes at the sender; unmatched, it "
                  "gives `rndv_cb` the header, address, length and a usable "
                  "key.",
         .applies = "`TAG_RNDV_ZCOPY`",
         .basis   = "doc: uct_ep_tag_rndv_zcopy, uct_tag_unexp_rndv_cb_t"},
        {.id    = "TAG-08",
         .level = CTS_MUST,
         .text  = "After `uct_ep_tag_rndv_cancel` the send's completion never "
                  "runs, and other sends are undisturbed.",
         .applies = "`TAG_RNDV_ZCOPY`",
         .basis   = "doc: uct_ep_tag_rndv_cancel"},
        {.id    = "TAG-09",
         .level = CTS_MUST,
         .text  = "`uct_ep_tag_rndv_request` brings its header to the matching "
                  "context's `rndv_cb`, or else to the unexpected callback.",
         .applies = "`TAG_RNDV_ZCOPY`",
         .basis   = "doc: uct_ep_tag_rndv_request, uct_tag_context.rndv_cb"},
        {.id      = "TAG-10",
         .level   = CTS_MUST,
         .text    = "`uct_iface_tag_recv_cancel` completes the receive as "
                    "cancelled or matched; if forced, it calls nothing and the "
                    "tag no longer matches.",
         .applies = "any `TAG_*`",
         .basis   = "doc: uct_iface_tag_recv_cancel"},
        {.id    = "TAG-11",
         .level = CTS_MUST,
         .text = "`max_outstanding` receives can be posted, and one more gives "
                 "`EXCEEDS_LIMIT`; a match or a cancel frees the slot.",
         .applies = "any `TAG_*`",
         .basis   = "doc: uct_iface_tag_recv_zcopy, tag.recv.max_outstanding"},
        {.id      = "TAG-12",
         .level   = CTS_SHOULD,
         .text    = "Posting a buffer that is still posted gives "
                    "`ALREADY_EXISTS`.",
         .applies = "any `TAG_*`",
         .basis   = "use: test_tag.tag_post_same"},
        {.id      = "TAG-13",
         .level   = CTS_MUST,
         .text    = "The accepted tag sends of an endpoint arrive once and in "
                    "order; one refused with `NO_RESOURCE` delivers nothing.",
         .applies = "any `TAG_*`",
         .basis   = "doc: uct_ep_tag_eager_short; use: UCP match order"});
