/* What an iface says of its atomics. */
#include <uct-cts/core.h>

#define POSTED \
    (CTS_BIT(UCT_ATOMIC_OP_ADD) | CTS_BIT(UCT_ATOMIC_OP_AND) | \
     CTS_BIT(UCT_ATOMIC_OP_OR) | CTS_BIT(UCT_ATOMIC_OP_XOR))
#define FETCHING \
    (POSTED | CTS_BIT(UCT_ATOMIC_OP_SWAP) | CTS_BIT(UCT_ATOMIC_OP_CSWAP))

static void flags(cts_t *t)
{
    const uct_iface_attr_t *attr = &cts_entity(t)->attr;
    uint64_t posted = attr->cap.atomic32.op_flags | attr->cap.atomic64.op_flags;
    uint64_t fetching =
            attr->cap.atomic32.fop_flags | attr->cap.atomic64.fop_flags;

    cts_expect("AMO-01", "post-flags", (posted & ~POSTED) == 0,
               "op_flags has the bits 0x%jx, which are no operation that can "
               "be posted",
               (uintmax_t)(posted & ~POSTED));
    cts_expect("AMO-01", "fetch-flags", (fetching & ~FETCHING) == 0,
               "fop_flags has the bits 0x%jx, which are no operation",
               (uintmax_t)(fetching & ~FETCHING));
    cts_expect("AMO-01", "no-atomic-scope",
               ((posted | fetching) == 0) ||
                       (attr->cap.flags & (UCT_IFACE_FLAG_ATOMIC_CPU |
                                           UCT_IFACE_FLAG_ATOMIC_DEVICE)),
               "it has atomics with neither ATOMIC_CPU nor ATOMIC_DEVICE");
}

CTS_CASE(flags,
         .about = "An iface names only defined atomic operations, and says "
                  "with what they are atomic.",
         .rules = "AMO-01", .setup = CTS_SETUP_IFACE, .ranks = 1);
