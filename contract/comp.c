/* The contract: completion handles. */
#include <uct-cts/catalog.h>

CTS_RULES(
        comp,
        {.id      = "COMP-01",
         .level   = CTS_MUST,
         .text    = "An operation that returns `INPROGRESS` lowers `count` by "
                    "exactly one, after the call has returned.",
         .applies = "any operation taking a completion",
         .basis   = "doc: uct_completion; use: UCP raises the count after the "
                    "call"},
        {.id    = "COMP-02",
         .level = CTS_MUST,
         .text = "An operation that returns `OK` or an error leaves the handle "
                 "alone.",
         .applies = "any operation taking a completion",
         .basis   = "doc: uct_completion"},
        {.id      = "COMP-03",
         .level   = CTS_MUST,
         .text    = "The callback runs once, with the handle as argument, when "
                    "`count` reaches 0, and never earlier (so it may be NULL).",
         .applies = "any operation taking a completion",
         .basis   = "doc: uct_completion"},
        {.id      = "COMP-04",
         .level   = CTS_MUST,
         .text    = "One handle can serve many in-flight operations, across "
                    "endpoints.",
         .applies = "any operation taking a completion",
         .basis   = "doc: uct_completion"},
        {.id    = "COMP-05",
         .level = CTS_MUST,
         .text = "`status` stays `OK` on success and otherwise keeps the first "
                 "error, as does `uct_completion_update_status`.",
         .applies = "any operation taking a completion",
         .basis   = "doc: uct_completion, uct_completion_update_status"},
        {.id      = "COMP-06",
         .level   = CTS_MUST,
         .text    = "A zero-copy operation accepts a NULL completion; a flush "
                    "then covers it.",
         .applies = "`*_ZCOPY`",
         .basis   = "doc: the zcopy calls"},
        {.id      = "COMP-07",
         .level   = CTS_MUST,
         .text    = "After completion the source can be overwritten and the "
                    "handle freed or reused, even from within the callback, which "
                    "may also send.",
         .applies = "any operation taking a completion",
         .basis =
                 "doc: uct_ep_am_zcopy; use: UCP frees requests in callbacks"});
