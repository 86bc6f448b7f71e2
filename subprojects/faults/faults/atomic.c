/* Faults in atomic operations. Those that compute need shared memory. */
#include "faults/payload.h"

#include <unistd.h>

#define IS(_opcode, _width) \
    ((op->opcode == UCT_ATOMIC_OP_##_opcode) && (op->width == (_width)))

static ucs_status_t offer_posted_swap(uct_iface_h iface, uct_iface_attr_t *attr)
{
    ucs_status_t status = next.iface_query(iface, attr);

    attr->cap.atomic32.op_flags |= UCS_BIT(UCT_ATOMIC_OP_SWAP);
    return status;
}

FAULT(swap_is_offered_as_posted, .rule = "AMO-01", .on = "self",
      .cases             = "atomic/flags",
      .about             = "op_flags has the bit of swap, which must fetch.",
      .hooks.iface_query = offer_posted_swap);

static ucs_status_t name_no_domain(uct_iface_h iface, uct_iface_attr_t *attr)
{
    ucs_status_t status = next.iface_query(iface, attr);

    attr->cap.flags &=
            ~(UCT_IFACE_FLAG_ATOMIC_CPU | UCT_IFACE_FLAG_ATOMIC_DEVICE);
    return status;
}

FAULT(atomics_have_no_domain, .rule = "AMO-01", .on = "self",
      .cases = "atomic/flags",
      .about = "Atomics come with neither ATOMIC_CPU nor ATOMIC_DEVICE.",
      .hooks.iface_query = name_no_domain);

static ssize_t extend_sign(fault_post_t post, fault_op_t *op)
{
    op->value = (uint64_t)(int32_t)op->value;
    return post(op);
}

FAULT_WHEN(small_operand_is_sign_extended, FAULT_ATOMIC_POST,
           IS(ADD, 8) && (op->value <= UINT32_MAX), extend_sign,
           .rule = "AMO-02", .on = "self", .cases = "atomic/values/add64",
           .about = "A 64-bit operand that fits 32 bits is taken as signed.");

FAULT_WHEN(posted_or_65536_is_lost, FAULT_ATOMIC_POST,
           IS(OR, 8) && FAULT_NTH(65536), fault_drop, .rule = "AMO-02",
           .on = "self", .cases = "atomic/stream/64",
           .about = "The 65,536th posted 64-bit or does nothing.");

static ssize_t yield_new_value(fault_post_t post, fault_op_t *op)
{
    ssize_t result = post(op);

    memcpy(op->result, fault_mapped(op), op->width);
    return result;
}

FAULT_WHEN(swap_at_line_end_yields_new_value, FAULT_ATOMIC_FETCH,
           IS(SWAP, 4) && (op->remote_addr % 64 == 60), yield_new_value,
           .rule = "AMO-03", .on = "self", .cases = "atomic/values/swap32",
           .about = "On the last word of a cache line, a swap yields the new "
                    "value.");

static ssize_t yield_low_half(fault_post_t post, fault_op_t *op)
{
    ssize_t result = post(op);

    *(uint64_t *)op->result &= UINT32_MAX;
    return result;
}

FAULT_WHEN(fetch_and_yields_low_half, FAULT_ATOMIC_FETCH, IS(AND, 8),
           yield_low_half, .rule = "AMO-03", .on = "self",
           .cases = "atomic/values/fetch_and64",
           .about = "A 64-bit fetch-and yields only the low half of the word.");

FAULT_WHEN(fetch_add_of_0_is_skipped, FAULT_ATOMIC_FETCH,
           IS(ADD, 8) && (op->value == 0), fault_drop, .rule = "AMO-03",
           .on = "self", .cases = "atomic/values/fetch_add64",
           .about = "A fetch-add of 0 yields nothing.");

static ssize_t overlook_bit_47(fault_post_t post, fault_op_t *op)
{
    op->compare ^= (op->compare ^ *(uint64_t *)fault_mapped(op)) & UCS_BIT(47);
    return post(op);
}

FAULT_WHEN(cswap_overlooks_a_bit, FAULT_ATOMIC_CSWAP, op->width == 8,
           overlook_bit_47, .rule = "AMO-04", .on = "self",
           .cases = "atomic/values/cswap64",
           .about = "Bit 47 takes no part in the comparison.");

FAULT_WHEN(failed_cswap_yields_nothing, FAULT_ATOMIC_CSWAP,
           (op->width == 4) && (*(uint32_t *)fault_mapped(op) != op->compare),
           fault_drop, .rule = "AMO-04", .on = "self",
           .cases = "atomic/values/cswap32",
           .about = "On a mismatch, the former value is not yielded.");

static ssize_t widen(fault_post_t post, fault_op_t *op)
{
    op->width = 8;
    return post(op);
}

FAULT_WHEN(add32_carries_into_neighbour, FAULT_ATOMIC_POST,
           IS(ADD, 4) && (op->remote_addr % 8 == 0), widen, .rule = "AMO-05",
           .on = "self", .cases = "atomic/values/add32",
           .about = "A 32-bit add at an even word is done in 64 bits.");

static ssize_t clear_after_result(fault_post_t post, fault_op_t *op)
{
    ((uint32_t *)op->result)[1] = 0;
    return post(op);
}

FAULT_WHEN(result32_is_written_in_64_bits, FAULT_ATOMIC_CSWAP, op->width == 4,
           clear_after_result, .rule = "AMO-05", .on = "self",
           .cases = "atomic/values/cswap32",
           .about = "A 32-bit compare-swap clears the word after its result.");

/* So that the other party gets its turn even on a busy host. */
static void dawdle(void)
{
    if (FAULT_EVERY(64)) {
        usleep(100);
    }
}

static ssize_t rewrite_other_half(fault_post_t post, fault_op_t *op)
{
    volatile uint32_t *other = (uint32_t *)((uintptr_t)fault_mapped(op) ^ 4);
    uint32_t former          = *other;
    ssize_t result           = post(op);

    dawdle();
    *other = former;
    return result;
}

FAULT_WHEN(add32_rewrites_other_half, FAULT_ATOMIC_POST, IS(ADD, 4),
           rewrite_other_half, .rule = "AMO-05", .on = "posix",
           .cases = "atomic/other_half",
           .about = "A 32-bit add reads the other half of its word, and writes "
                    "that back.");

static ssize_t load_then_store(fault_post_t post, fault_op_t *op)
{
    volatile uint64_t *word = (uint64_t *)fault_mapped(op);
    uint64_t former         = *word;

    dawdle();
    if (op->kind == FAULT_ATOMIC_POST) {
        *word = former ^ op->value;
        return UCS_OK;
    }
    if ((op->kind != FAULT_ATOMIC_CSWAP) || (former == op->compare)) {
        *word = op->value;
    }
    *(uint64_t *)op->result = former;
    return UCS_OK;
}

FAULT_WHEN(posted_xor_is_not_atomic, FAULT_ATOMIC_POST, IS(XOR, 8),
           load_then_store, .rule = "AMO-06", .on = "posix",
           .cases = "atomic/contention/64",
           .about = "A posted xor is a load and a store.");

FAULT_WHEN(cswap_is_not_atomic, FAULT_ATOMIC_CSWAP, op->width == 8,
           load_then_store, .rule = "AMO-06", .on = "posix",
           .cases = "atomic/contention/64",
           .about = "A compare-swap is a load and a store.");

FAULT_WHEN(swap_is_not_atomic_against_cpu, FAULT_ATOMIC_FETCH, IS(SWAP, 8),
           load_then_store, .rule = "AMO-07", .on = "self",
           .cases = "atomic/against_cpu/64",
           .about = "A swap is a load and a store, on a transport with one "
                    "initiator.");
