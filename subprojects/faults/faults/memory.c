/* Faults in allocating and registering memory. */
#include "fault.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#define ALLOC_PARAMETERS \
    size_t length, const uct_alloc_method_t *methods, unsigned count, \
            const uct_mem_alloc_params_t *params, uct_allocated_memory_t *mem

static void *page_of(void *address)
{
    return (char *)address - ((uintptr_t)address % getpagesize());
}

static ucs_status_t round_down(ALLOC_PARAMETERS)
{
    size_t pages = length - (length % getpagesize());

    return next.mem_alloc((pages > 0) ? pages : length, methods, count, params,
                          mem);
}

FAULT(allocation_is_rounded_down, .rule = "MD-05", .on = "posix",
      .about           = "An allocation is rounded down to whole pages.",
      .hooks.mem_alloc = round_down);

static ucs_status_t prefer_last(ALLOC_PARAMETERS)
{
    uct_alloc_method_t *reversed = alloca(count * sizeof(*methods));

    for (unsigned i = 0; i < count; ++i) {
        reversed[i] = methods[count - 1 - i];
    }
    return next.mem_alloc(length, reversed, count, params, mem);
}

FAULT(methods_are_tried_backwards, .rule = "MD-06", .on = "posix",
      .about = "The methods of allocation are tried from last to first.",
      .hooks.mem_alloc = prefer_last);

static ucs_status_t map_read_only(ALLOC_PARAMETERS)
{
    ucs_status_t status = next.mem_alloc(length, methods, count, params, mem);

    if ((status == UCS_OK) && (mem->method == UCT_ALLOC_METHOD_MMAP)) {
        mprotect(page_of((char *)mem->address + length - 1), 1, PROT_READ);
    }
    return status;
}

FAULT(last_mapped_page_is_read_only, .rule = "MD-07", .on = "self",
      .about = "The last page from the mmap method cannot be written.",
      .hooks.mem_alloc = map_read_only);

static ucs_status_t ignore_address(ALLOC_PARAMETERS)
{
    uct_mem_alloc_params_t changed = *params;

    changed.flags &= ~UCT_MD_MEM_FLAG_FIXED;
    changed.field_mask &= ~UCT_MEM_ALLOC_PARAM_FIELD_ADDRESS;
    return next.mem_alloc(length, methods, count, &changed, mem);
}

FAULT(fixed_address_is_ignored, .rule = "MD-08", .on = "posix",
      .about           = "A fixed allocation lands anywhere.",
      .hooks.mem_alloc = ignore_address);

static ucs_status_t touch_by_writing(uct_md_h md, void *address, size_t length,
                                     unsigned flags, uct_mem_h *memh)
{
    if ((length > (size_t)getpagesize()) && ((uintptr_t)address % 2 == 1)) {
        *(char *)page_of((char *)address + length - 1) = 0;
    }
    return next.md_mem_reg(md, address, length, flags, memh);
}

FAULT(registration_clears_a_byte, .rule = "MD-09", .on = "self",
      .about = "Registering from an odd address clears the first byte of the "
               "last page.",
      .hooks.md_mem_reg = touch_by_writing);

static bool has_deregistered;

static ucs_status_t note_registration(uct_md_h md, void *address, size_t length,
                                      unsigned flags, uct_mem_h *memh)
{
    has_deregistered = false;
    return next.md_mem_reg(md, address, length, flags, memh);
}

static ucs_status_t note_deregistration(uct_md_h md, uct_mem_h memh)
{
    has_deregistered = true;
    return next.md_mem_dereg(md, memh);
}

static ssize_t fail_after_deregistration(fault_op_t *op)
{
    return (has_deregistered && (op->kind & FAULT_ZCOPY)) ?
                   UCS_ERR_INVALID_ADDR :
                   next.post(op);
}

FAULT(one_deregistration_ends_all, .rule = "MD-10", .on = "cma",
      .about = "Dropping one registration spoils the others, until the next is "
               "made.",
      .hooks = {.md_mem_reg   = note_registration,
                .md_mem_dereg = note_deregistration,
                .post         = fail_after_deregistration});

static ucs_status_t register_nothing(uct_md_h md, void *address, size_t length,
                                     unsigned flags, uct_mem_h *memh)
{
    return next.md_mem_reg(md, address, (length == 0) ? 1 : length, flags,
                           memh);
}

FAULT(empty_range_is_registered, .rule = "MD-11", .on = "self",
      .about            = "A range of length 0 can be registered.",
      .hooks.md_mem_reg = register_nothing);

static bool is_lazy;

static ucs_status_t note_nonblock(uct_md_h md, void *address, size_t length,
                                  unsigned flags, uct_mem_h *memh)
{
    is_lazy |= (flags & UCT_MD_MEM_FLAG_NONBLOCK) != 0;
    return next.md_mem_reg(md, address, length, flags, memh);
}

static ssize_t lose_first_touch(fault_op_t *op)
{
    bool is_lost = is_lazy && (op->kind & FAULT_PUT);

    is_lazy &= !is_lost;
    return is_lost ? fault_pretend(op) : next.post(op);
}

FAULT(lazy_memory_loses_a_put, .rule = "MD-12", .on = "cma",
      .about = "The first put after a NONBLOCK registration is lost.",
      .hooks = {.md_mem_reg = note_nonblock, .post = lose_first_touch});

static ucs_status_t show_errors(uct_md_h md, void *address, size_t length,
                                unsigned flags, uct_mem_h *memh)
{
    return next.md_mem_reg(md, address, length,
                           flags & ~UCT_MD_MEM_FLAG_HIDE_ERRORS, memh);
}

FAULT(hidden_errors_are_logged, .rule = "MD-13", .on = "self",
      .about = "HIDE_ERRORS has no effect.", .hooks.md_mem_reg = show_errors);

static ucs_status_t offer_advice(uct_md_h md, uct_md_attr_t *attr)
{
    ucs_status_t status = next.md_query(md, attr);

    attr->cap.flags |= UCT_MD_FLAG_ADVISE;
    return status;
}

static ucs_status_t advise_by_writing(uct_md_h md, uct_mem_h memh,
                                      void *address, size_t length,
                                      uct_mem_advice_t advice)
{
    if ((advice == UCT_MADV_WILLNEED) && (length > 0)) {
        ((char *)address)[length - 1] = 0;
    }
    return UCS_OK;
}

FAULT(advice_clears_a_byte, .rule = "MD-14", .on = "self",
      .about = "WILLNEED clears the last byte of its range.",
      .hooks = {.md_query = offer_advice, .md_mem_advise = advise_by_writing});

static void *registered_page;

static void drop_page(void)
{
    madvise(registered_page, 1, MADV_DONTNEED);
}

static ucs_status_t watch_forks(uct_md_h md, void *address, size_t length,
                                unsigned flags, uct_mem_h *memh)
{
    if (length >= 2 * (size_t)getpagesize()) {
        if (registered_page == NULL) {
            pthread_atfork(NULL, drop_page, NULL);
        }
        registered_page = page_of((char *)address + getpagesize());
    }
    return next.md_mem_reg(md, address, length, flags, memh);
}

FAULT(fork_takes_a_registered_page, .rule = "MD-23", .on = "cma",
      .about = "After a fork, the parent has lost a registered page.",
      .hooks.md_mem_reg = watch_forks);

static ucs_status_t fix_hint(size_t length, const uct_alloc_method_t *methods,
                             unsigned count,
                             const uct_mem_alloc_params_t *params,
                             uct_allocated_memory_t *mem)
{
    uct_mem_alloc_params_t fixed = *params;

    if (params->field_mask & UCT_MEM_ALLOC_PARAM_FIELD_ADDRESS) {
        fixed.flags |= UCT_MD_MEM_FLAG_FIXED;
    }
    return next.mem_alloc(length, methods, count, &fixed, mem);
}

FAULT(hint_is_taken_as_fixed, .rule = "MD-26", .on = "self",
      .about           = "An address that is only a hint is mapped over.",
      .hooks.mem_alloc = fix_hint);
