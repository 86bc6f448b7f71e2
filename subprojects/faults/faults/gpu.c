/* Faults that only GPU memory shows; `./dev rocm faults` runs them. */
#include "fault.h"

#include <fcntl.h>

static ucs_status_t detect_only_start(uct_md_h md, const void *address,
                                      size_t length, ucs_memory_type_t *type)
{
    return ((uintptr_t)address % 2 == 1) ?
                   UCS_ERR_INVALID_ADDR :
                   next.md_detect_memory_type(md, address, length, type);
}

FAULT(odd_gpu_address_is_not_detected, .rule = "GPU-01", .on = "rocm_copy",
      .about = "An odd address in GPU memory is not recognised.",
      .hooks.md_detect_memory_type = detect_only_start);

FAULT_IMPOSSIBLE(GPU_02, .rule = "GPU-02",
                 .about = "rocm_copy, the only transport here that it applies "
                          "to, breaks it already.");

#if UCT_API >= UCT_VERSION(1, 14)
static ucs_status_t shift_offset(uct_md_h md, const void *address,
                                 size_t length, uct_md_mem_attr_t *attr)
{
    ucs_status_t status = next.md_mem_query(md, address, length, attr);

    attr->dmabuf_offset = (uintptr_t)address;
    return status;
}

FAULT(dmabuf_offset_is_the_address, .rule = "GPU-03", .on = "rocm_copy",
      .about = "The offset into a dmabuf is the address on the GPU.",
      .hooks.md_mem_query = shift_offset);
#else
FAULT_IMPOSSIBLE(GPU_03, .rule = "GPU-03",
                 .about = "dmabuf needs UCX 1.14, where it has a fault.");
#endif

static ucs_status_t allocate_on_host(size_t length,
                                     const uct_alloc_method_t *methods,
                                     unsigned count,
                                     const uct_mem_alloc_params_t *params,
                                     uct_allocated_memory_t *mem)
{
    ucs_status_t status = next.mem_alloc(length, methods, count, params, mem);

    mem->mem_type = UCS_MEMORY_TYPE_HOST;
    return status;
}

FAULT(gpu_allocation_has_host_type, .rule = "GPU-04", .on = "rocm_copy",
      .about           = "An allocation on the GPU is said to be on the host.",
      .hooks.mem_alloc = allocate_on_host);

FAULT_IMPOSSIBLE(GPU_05, .rule = "GPU-05",
                 .about = "rocm_ipc, the only transport here that it applies "
                          "to, breaks it already.");

static ssize_t lose_last_byte(fault_op_t *op)
{
    if ((op->kind & FAULT_ZCOPY) && (op->iovcnt == 1) &&
        (fault_length(op) > 1024)) {
        --FAULT_OWN_IOV(op)->length;
    }
    return next.post(op);
}

FAULT(long_gpu_copy_loses_a_byte, .rule = "GPU-06", .on = "rocm_copy",
      .about      = "A copy of over 1 KiB leaves out its last byte.",
      .hooks.post = lose_last_byte);

static ssize_t align_remote(fault_op_t *op)
{
    op->remote_addr &= ~(uint64_t)1;
    return next.post(op);
}

FAULT(odd_gpu_offset_is_rounded, .rule = "GPU-07", .on = "rocm_ipc",
      .about      = "An odd remote address is rounded down.",
      .hooks.post = align_remote);

static ssize_t use_cached_key(fault_op_t *op)
{
    static uint64_t address;
    static bool is_stale;
    static uct_rkey_t key;

    is_stale |= (op->remote_addr == address) && (op->rkey != key);
    address = op->remote_addr;
    key     = op->rkey;
    return is_stale ? fault_pretend(op) : next.post(op);
}

static ucs_status_t keep_key(uct_component_h component,
                             const uct_rkey_bundle_t *key)
{
    return UCS_OK;
}

FAULT(reused_gpu_address_is_stale, .rule = "GPU-08", .on = "rocm_ipc",
      .about = "A new key for an old address does not reach the new memory.",
      .hooks = {.post = use_cached_key, .rkey_release = keep_key});

FAULT_IMPOSSIBLE(GPU_09, .rule = "GPU-09",
                 .about = "rocm_ipc, the only transport here that it applies "
                          "to, breaks it already.");

static unsigned in_flight;

static void count_down(fault_op_t *op, ucs_status_t status)
{
    --in_flight;
    fault_complete(op->comp, status);
}

static ssize_t run_out(fault_op_t *op)
{
    ssize_t status = (in_flight == 256) ?
                             UCS_ERR_NO_MEMORY :
                             fault_post_watched(next.post, op, count_down);

    in_flight += status == UCS_INPROGRESS;
    return status;
}

FAULT(gpu_queue_overflows, .rule = "GPU-10", .on = "rocm_ipc",
      .about      = "The 257th operation in flight gives NO_MEMORY.",
      .hooks.post = run_out);

static ucs_status_t flush_at_once(uct_iface_h iface, unsigned flags,
                                  uct_completion_t *comp)
{
    return UCS_OK;
}

FAULT(gpu_flush_does_not_wait, .rule = "GPU-11", .on = "rocm_ipc",
      .cases             = "rocm/flush/*iface*",
      .about             = "uct_iface_flush gives OK with copies in flight.",
      .hooks.iface_flush = flush_at_once);

static ssize_t skip_repeat(fault_op_t *op)
{
    uint64_t *last = FAULT_STATE(uint64_t, op->ep);
    bool repeats   = (op->kind & FAULT_ZCOPY) && (op->remote_addr == *last);

    *last = op->remote_addr;
    return repeats ? fault_pretend(op) : next.post(op);
}

#define FAULT_STALE(_name, _rule, _reader) \
    FAULT(_name, .rule = (_rule), .on = "rocm_ipc", .hooks.post = skip_repeat, \
          .about = "A second transfer to one address leaves " _reader \
                   " the old data.")

FAULT_IMPOSSIBLE(GPU_12, .rule = "GPU-12",
                 .about = "The stand-in for the GPU runs no kernels.");

FAULT_STALE(stream_reads_stale_data, "GPU-13", "a stream");
FAULT_STALE(graph_reads_stale_data, "GPU-14", "the next launch of a graph");

static __thread bool in_handler;

static ucs_status_t note_handler(fault_message_t *message)
{
    ucs_status_t status;

    in_handler = true;
    status     = next.receive(message);
    in_handler = false;
    return status;
}

static ssize_t drop_in_handler(fault_op_t *op)
{
    return (in_handler && (op->kind & FAULT_PUT)) ? fault_pretend(op) :
                                                    next.post(op);
}

FAULT(unpacking_to_gpu_is_lost, .rule = "GPU-15", .on = "rocm_copy,posix",
      .about = "A put from a message handler is lost.",
      .hooks = {.receive = note_handler, .post = drop_in_handler});

static void leak_on_destroy(uct_ep_h ep)
{
    (void)open("/dev/null", O_RDONLY | O_CLOEXEC);
    next.ep_destroy(ep);
}

FAULT(gpu_endpoint_leaks_a_descriptor, .rule = "GPU-16", .on = "rocm_ipc",
      .about            = "Each endpoint leaks a file descriptor.",
      .hooks.ep_destroy = leak_on_destroy);
