/* As on a card, whose list of receives a queue of its own updates. */
#include "fault.h"

FAULT_MODE(late_tags, .needs = "tag", .on = "posix", .cases = "tag/*",
           .depth = FAULT_DEPTH_PROTOCOL,
           .about = "Posting a tag receive, or cancelling it by force, takes "
                    "effect some rounds of progress later.");
