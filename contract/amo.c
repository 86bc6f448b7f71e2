/* The contract: atomics. */
#include <uct-cts/catalog.h>

CTS_RULES(amo,
          {.id    = "AMO-01",
           .level = CTS_MUST,
           .text  = "`op_flags` and `fop_flags` name only defined operations; "
                    "any bit set implies `ATOMIC_CPU` or `ATOMIC_DEVICE`.",
           .applies = "always",
           .basis   = "doc: uct_iface_attr.cap.atomic32/64; use: UCP picks "
                      "atomic lanes by domain"},
          {.id      = "AMO-02",
           .level   = CTS_MUST,
           .text    = "`uct_ep_atomic32_post` and `uct_ep_atomic64_post` apply "
                      "add, and, or, xor.",
           .applies = "bit in `op_flags`",
           .basis   = "doc: uct_atomic_op_t"},
          {.id    = "AMO-03",
           .level = CTS_MUST,
           .text  = "`uct_ep_atomic32_fetch` and `uct_ep_atomic64_fetch` apply "
                    "add, and, or, xor, swap, and yield the former value by "
                    "completion time.",
           .applies = "bit in `fop_flags`",
           .basis   = "doc: uct_atomic_op_t; use: uct_amo_* fixtures"},
          {.id    = "AMO-04",
           .level = CTS_MUST,
           .text  = "`uct_ep_atomic_cswap32` and `uct_ep_atomic_cswap64` store "
                    "only on a match, and always yield the former value.",
           .applies = "CSWAP bit in `fop_flags`",
           .basis   = "doc: UCT_ATOMIC_OP_CSWAP; use: uct_amo_cswap_test"},
          {.id    = "AMO-05",
           .level = CTS_MUST,
           .text  = "Arithmetic wraps at the operand width in host byte order; "
                    "neighbours of the target and of the result are untouched.",
           .applies = "any atomic",
           .basis   = "use: UCP passes user words straight through"},
          {.id    = "AMO-06",
           .level = CTS_MUST,
           .text  = "Concurrent atomics from several initiators lose no update "
                    "and fetch no value twice.",
           .applies = "any atomic",
           .basis   = "doc: UCT_IFACE_FLAG_ATOMIC_DEVICE"},
          {.id      = "AMO-07",
           .level   = CTS_MUST,
           .text    = "They are also atomic against the owner's CPU atomics on "
                      "that word.",
           .applies = "`ATOMIC_CPU`",
           .basis   = "doc: UCT_IFACE_FLAG_ATOMIC_CPU"});
