/* The kernel that calls UCT's device API; hipcc and nvcc both compile it. */
#include "issue.h"

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define API(_name) hip##_name
#else
#define API(_name) cuda##_name
#endif

#include <uct/api/device/uct_device_impl.h>

namespace
{

constexpr unsigned THREADS = 256;

/* A count and not a time, so that all threads of a team give up together. */
constexpr unsigned POLLS_MAX = 1 << 22;

static_assert(sizeof(uct_device_mem_elem_t) <=
                      sizeof(cts_issued_t::local_element),
              "an element fits");
static_assert(sizeof(uct_device_completion_t) <=
                      sizeof(cts_issued_t::completion),
              "a completion fits");

/* A team is the threads that make one call together. */
template <ucs_device_level_t level> __device__ unsigned team_size()
{
    return (level == UCS_DEVICE_LEVEL_THREAD) ? 1 :
           (level == UCS_DEVICE_LEVEL_WARP)   ? warpSize :
                                                THREADS;
}

template <ucs_device_level_t level>
__device__ void copy(uint8_t *to, const uint8_t *from, size_t length)
{
    size_t lane     = threadIdx.x % team_size<level>();
    bool is_aligned = ((uintptr_t)to | (uintptr_t)from) % sizeof(uint4) == 0;
    size_t units    = is_aligned ? length / sizeof(uint4) : 0;

    for (size_t i = lane; i < units; i += team_size<level>()) {
        ((uint4 *)to)[i] = ((const uint4 *)from)[i];
    }
    for (size_t i = (units * sizeof(uint4)) + lane; i < length;
         i += team_size<level>()) {
        to[i] = from[i];
    }
}

template <ucs_device_level_t level>
__device__ ucs_status_t post(cts_issued_t *op, cts_kernel_op_t kind)
{
    auto ep     = (uct_device_ep_h)op->ep;
    auto local  = (const uct_device_mem_elem_t *)op->local_element;
    auto remote = (const uct_device_mem_elem_t *)op->remote_element;
    auto comp   = (uct_device_completion_t *)op->completion;
    ucs_status_t status;
    void *pointer;

    if (kind == CTS_KERNEL_PUT) {
        return uct_device_ep_put<level>(ep, local, remote, op->local,
                                        op->remote, op->length, 0,
                                        UCT_DEVICE_FLAG_NODELAY, comp);
    }
    if (kind == CTS_KERNEL_ADD) {
        return uct_device_ep_atomic_add<level>(ep, remote, op->value,
                                               op->remote, 0,
                                               UCT_DEVICE_FLAG_NODELAY, comp);
    }
    status = uct_device_ep_get_ptr(ep, remote, op->remote, &pointer);
    if ((status == UCS_OK) && (kind == CTS_KERNEL_READ)) {
        copy<level>(op->local, (const uint8_t *)pointer, op->length);
    } else if (status == UCS_OK) {
        copy<level>((uint8_t *)pointer, op->local, op->length);
    }
    return status;
}

template <ucs_device_level_t level>
__device__ ucs_status_t complete(cts_issued_t *op, cts_kernel_op_t kind)
{
    auto ep = (uct_device_ep_h)op->ep;
    ucs_status_t status;
    unsigned polls = 0;

    while (((status = post<level>(op, kind)) == UCS_ERR_NO_RESOURCE) &&
           (++polls < POLLS_MAX)) {
        uct_device_ep_progress<level>(ep);
    }
    while ((status == UCS_INPROGRESS) && (++polls < POLLS_MAX)) {
        uct_device_ep_progress<level>(ep);
        status = uct_device_ep_check_completion<level>(
                ep, (uct_device_completion_t *)op->completion);
    }
    return status;
}

template <ucs_device_level_t level>
__global__ void issue_kernel(cts_issued_t *ops, size_t count,
                             cts_kernel_params_t params)
{
    size_t size = team_size<level>(), lane = threadIdx.x % size;
    size_t teams = (size_t)gridDim.x * THREADS / size;

    for (size_t i = (((size_t)blockIdx.x * THREADS) + threadIdx.x) / size;
         i < count; i += teams) {
        ucs_status_t status = UCS_OK;

        for (unsigned n = 0; (n < params.repeats) && (status == UCS_OK); ++n) {
            status = complete<level>(&ops[i], params.op);
        }
        /* From the end, which the other threads of the team would copy last. */
        for (size_t at = lane; params.erases_sources && (at < ops[i].length);
             at += size) {
            ops[i].local[ops[i].length - 1 - at] = 0;
        }
        if (status != UCS_OK) {
            ops[i].status = status;
        }
    }
}

} // namespace

extern "C" const char *cts_issue(void *stream, cts_issued_t *ops, size_t count,
                                 const cts_kernel_params_t *params)
{
    auto own = (API(Stream_t))stream;
    API(Error_t) error;

    /* Drops the error that a query of an event may have left. */
    (void)API(GetLastError)();
    if (params->level == CTS_LEVEL_THREAD) {
        issue_kernel<UCS_DEVICE_LEVEL_THREAD>
                <<<params->work_groups, THREADS, 0, own>>>(ops, count, *params);
    } else if (params->level == CTS_LEVEL_WARP) {
        issue_kernel<UCS_DEVICE_LEVEL_WARP>
                <<<params->work_groups, THREADS, 0, own>>>(ops, count, *params);
    } else {
        issue_kernel<UCS_DEVICE_LEVEL_BLOCK>
                <<<params->work_groups, THREADS, 0, own>>>(ops, count, *params);
    }
    error = API(GetLastError)();
    return (error == API(Success)) ? nullptr : API(GetErrorString)(error);
}
