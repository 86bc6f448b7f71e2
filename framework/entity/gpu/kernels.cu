/*
 * Fills and scans memory on the GPU; hipcc and nvcc both compile this file. The
 * pattern is that of memory/pattern.c, and a unit test compares them.
 */
#include "kernels.h"

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define API(_name) hip##_name
#else
#define API(_name) cuda##_name
#endif

namespace
{

constexpr uint64_t STEP          = 0x9e3779b97f4a7c15;
constexpr uint64_t EACH_BYTE     = 0x0101010101010101;
constexpr uint64_t LOW_BITS      = 0x7f * EACH_BYTE;
constexpr uint64_t GUARD_LOCAL   = 0x6b * EACH_BYTE;
constexpr uint64_t GUARD_REMOTE  = 0xd1 * EACH_BYTE;
constexpr uint64_t STRETCH_WORDS = 512;
constexpr unsigned THREADS       = 256;
constexpr size_t MAX_BLOCKS      = 8192;

struct alignas(16) unit_t {
    uint64_t low, high;
};

/* The bytes before the first aligned unit, the units, and the bytes after. */
struct range_t {
    uint8_t *data;
    size_t head, units, tail;
    cts_content_t content; /* Its seed is scrambled once for all threads */
};

__host__ __device__ uint64_t scramble(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
}

__device__ uint64_t word_at(uint64_t key, size_t index)
{
    return scramble(key + ((index / STRETCH_WORDS) * STEP)) +
           ((index % STRETCH_WORDS) * STEP);
}

__device__ uint64_t word_after(uint64_t key, size_t index, uint64_t word)
{
    return ((index + 1) % STRETCH_WORDS == 0) ? word_at(key, index + 1) :
                                                word + STEP;
}

/* The top bit of each byte that is zero. */
__device__ uint64_t zero_bytes(uint64_t x)
{
    return ~(((x & LOW_BITS) + LOW_BITS) | x | LOW_BITS);
}

__device__ uint64_t without_guards(uint64_t word)
{
    uint64_t hits =
            zero_bytes(word ^ GUARD_LOCAL) | zero_bytes(word ^ GUARD_REMOTE);

    return word ^ ((hits >> 7) * 0xff);
}

/* The 16 bytes that belong at any offset of the range. */
__device__ unit_t expected(const range_t &range, size_t offset)
{
    uint64_t key    = range.content.seed, low, high;
    size_t position = range.content.position + offset, index = position / 8;
    unsigned shift = (position % 8) * 8;

    if (!range.content.is_pattern) {
        return {range.content.byte * EACH_BYTE, range.content.byte * EACH_BYTE};
    }
    low  = word_at(key, index);
    high = word_after(key, index, low);
    if (shift != 0) {
        uint64_t next = word_after(key, index + 1, high);

        low  = (low >> shift) | (high << (64 - shift));
        high = (high >> shift) | (next << (64 - shift));
    }
    return {without_guards(low), without_guards(high)};
}

__device__ size_t thread_index()
{
    return ((size_t)blockIdx.x * THREADS) + threadIdx.x;
}

/* The offset of the i-th byte outside the units. */
__device__ size_t edge_offset(const range_t &range, size_t i)
{
    return (i < range.head) ? i : i + (range.units * sizeof(unit_t));
}

__global__ void fill_kernel(range_t range)
{
    unit_t *units = (unit_t *)(range.data + range.head);
    size_t i      = thread_index();

    if (i < range.head + range.tail) {
        size_t offset = edge_offset(range, i);

        range.data[offset] = (uint8_t)expected(range, offset).low;
    }
    for (; i < range.units; i += (size_t)gridDim.x * THREADS) {
        units[i] = expected(range, range.head + (i * sizeof(unit_t)));
    }
}

__global__ void scan_kernel(range_t range, unsigned long long *first_other)
{
    const unit_t *units = (const unit_t *)(range.data + range.head);
    size_t i            = thread_index();

    if (i < range.head + range.tail) {
        size_t offset = edge_offset(range, i);

        if (range.data[offset] != (uint8_t)expected(range, offset).low) {
            atomicMin(first_other, (unsigned long long)offset);
        }
    }
    for (; i < range.units; i += (size_t)gridDim.x * THREADS) {
        size_t offset = range.head + (i * sizeof(unit_t));
        unit_t found = units[i], wanted = expected(range, offset);
        long long low = found.low ^ wanted.low, high = found.high ^ wanted.high;

        if ((low | high) != 0) {
            offset += ((low != 0) ? __ffsll(low) - 1 : 63 + __ffsll(high)) / 8;
            atomicMin(first_other, (unsigned long long)offset);
            return;
        }
    }
}

range_t split(const void *data, size_t length, const cts_content_t *content)
{
    size_t head   = -(uintptr_t)data % sizeof(unit_t);
    range_t range = {(uint8_t *)data, (head < length) ? head : length, 0, 0,
                     *content};

    range.units        = (length - range.head) / sizeof(unit_t);
    range.tail         = (length - range.head) % sizeof(unit_t);
    range.content.seed = scramble(content->seed + STEP);
    return range;
}

unsigned blocks_for(const range_t &range)
{
    size_t blocks = (range.units / THREADS) + 1;

    return (blocks < MAX_BLOCKS) ? blocks : MAX_BLOCKS;
}

const char *last_error()
{
    API(Error_t) error = API(GetLastError)();

    return (error == API(Success)) ? nullptr : API(GetErrorString)(error);
}

/* Both first drop the error that a query of an event may have left. */
const char *fill(void *stream, void *data, size_t length,
                 const cts_content_t *content)
{
    range_t range = split(data, length, content);

    last_error();
    fill_kernel<<<blocks_for(range), THREADS, 0, (API(Stream_t))stream>>>(
            range);
    return last_error();
}

const char *scan(void *stream, const void *data, size_t length,
                 const cts_content_t *content, uint64_t *first_other)
{
    range_t range = split(data, length, content);

    last_error();
    if (API(MemsetAsync)(first_other, 0xff, sizeof(*first_other),
                         (API(Stream_t))stream) == API(Success)) {
        scan_kernel<<<blocks_for(range), THREADS, 0, (API(Stream_t))stream>>>(
                range, (unsigned long long *)first_other);
    }
    return last_error();
}

} // namespace

extern "C" {
cts_kernels_t cts_kernels = {fill, scan};
}
