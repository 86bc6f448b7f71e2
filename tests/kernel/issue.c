/* Puts, atomic adds and pointers in a kernel, at each level of cooperation. */
#include <uct-cts/kernel.h>
#include <uct-cts/region.h>

#define PIECES      96
#define WORK_GROUPS 4
#define ADDERS      512
#define ADDS        20

#define KERNEL_CASE(_body, ...) \
    CTS_CASE(_body, .params = "thread warp block", .flags = CTS_NEEDS_GPU, \
             .needs.also = "kernel-ops", __VA_ARGS__)

/* The ranges that one kernel moves. Each has guard bytes around it. */
typedef struct pieces {
    struct {
        size_t local;
        size_t remote;
        size_t length;
    } at[PIECES];
    cts_region_t *region;
    cts_buffer_t *local;
} pieces_t;

static ucs_status_t launch(cts_t *t, cts_batch_t *batch,
                           cts_kernel_params_t params)
{
    cts_gpu_stream_t *stream = cts_gpu_stream_create(cts_gpu(t));
    ucs_status_t status;

    params.work_groups = WORK_GROUPS;
    params.level       = cts_param_is(t, "thread") ? CTS_LEVEL_THREAD :
                         cts_param_is(t, "warp")   ? CTS_LEVEL_WARP :
                                                     CTS_LEVEL_BLOCK;
    cts_batch_launch(batch, stream, &params);
    cts_gpu_stream_wait(stream);
    cts_gpu_stream_destroy(stream);
    status = cts_batch_status(batch);
    cts_batch_destroy(batch);
    cts_check("KERN-04", "never-completes", status != UCS_INPROGRESS,
              "an operation was accepted and never completed");
    return status;
}

/* A transport copies in wider words where both addresses allow it, and unrolls
 * its loops. So lengths lie around powers of two, and alignments come in pairs.
 */
static pieces_t pieces_open(cts_t *t)
{
    static const size_t shifts[][2] = {{0, 0}, {8, 8}, {0, 8},
                                       {4, 4}, {1, 0}, {3, 3}};
    uint64_t random                 = cts_seed(t);
    pieces_t pieces;
    size_t end = 0;

    for (size_t i = 0; i < PIECES; ++i) {
        const size_t *shift = shifts[i % CTS_COUNT(shifts)];
        size_t power        = CTS_BIT(2 + (i / CTS_COUNT(shifts)));

        end += 2 * CTS_GUARD_SIZE;
        pieces.at[i].local  = end + shift[0];
        pieces.at[i].remote = end + shift[1];
        pieces.at[i].length =
                cts_random_in(&random, power - 3, power + CTS_MIN(power, 40));
        end += (pieces.at[i].length + 255) / 128 * 128;
    }
    pieces.region = cts_region_with(
            t, CTS_TARGET,
            &(cts_buffer_params_t){.length    = end + CTS_GUARD_SIZE,
                                   .memory    = cts_instance(t)->remote,
                                   .remote    = true,
                                   .alignment = CTS_EXACTLY(0)});
    pieces.local = cts_buffer_create(
            cts_entity(t),
            &(cts_buffer_params_t){.length    = end + CTS_GUARD_SIZE,
                                   .memory    = cts_instance(t)->local,
                                   .alignment = CTS_EXACTLY(0)});
    return pieces;
}

static void check_pieces(cts_t *t, const pieces_t *pieces, bool is_read)
{
    const cts_buffer_t *buffer =
            is_read ? pieces->local : pieces->region->buffer;

    for (size_t i = 0; i < PIECES; ++i) {
        size_t to     = is_read ? pieces->at[i].local : pieces->at[i].remote;
        size_t from   = is_read ? pieces->at[i].remote : pieces->at[i].local;
        size_t length = pieces->at[i].length;
        uint8_t *data = (uint8_t *)buffer->data + to;
        const char *wrong;

        cts_context("%zu bytes from offset %zu to %zu", length, from, to);
        /* A network card may still be writing a put that has completed. */
        if (cts_resource(t)->device_type == UCT_DEVICE_TYPE_NET) {
            cts_await(NULL, "await-data", "the bytes",
                      cts_memory_scan(buffer->memory, data, length, cts_seed(t),
                                      from) == length);
        }
        wrong = cts_memory_diagnose(buffer->memory, data, length, cts_seed(t),
                                    from);
        cts_check(NULL, "wrong-data", wrong == NULL, "%s", wrong);
        cts_memory_set(buffer->memory, data, length, buffer->guard);
    }
    cts_context_clear();
    cts_check(NULL, "guard-written",
              cts_memory_scan_byte(buffer->memory, buffer->data, buffer->length,
                                   buffer->guard) == buffer->length,
              "a byte outside the ranges was written");
}

static void move_pieces(cts_t *t, cts_kernel_params_t params)
{
    bool is_read         = params.op == CTS_KERNEL_READ;
    pieces_t pieces      = pieces_open(t);
    cts_buffer_t *source = is_read ? pieces.region->buffer : pieces.local;

    if (source != NULL) {
        cts_memory_fill(source->memory, source->data, source->length,
                        cts_seed(t), 0);
    }
    cts_barrier(t);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_batch_t *batch = cts_batch_create(cts_gpu(t), cts_entity(t));
        ucs_status_t status;

        for (size_t i = 0; i < PIECES; ++i) {
            cts_batch_add(batch,
                          &(cts_call_t){.ep     = cts_ep(t),
                                        .local  = cts_iov(pieces.local,
                                                          pieces.at[i].local,
                                                          pieces.at[i].length),
                                        .region = pieces.region,
                                        .offset = pieces.at[i].remote});
        }
        params.repeats = 1;
        status         = launch(t, batch, params);
        if ((status == UCS_ERR_UNSUPPORTED) && (params.op != CTS_KERNEL_PUT)) {
            cts_skip("no-device-pointer", "gives a kernel no pointer");
        }
        cts_check_ok(NULL, status);
    }
    cts_barrier(t);
    if (cts_is(t, is_read ? CTS_INITIATOR : CTS_TARGET)) {
        check_pieces(t, &pieces, is_read);
    }
}

static void put(cts_t *t)
{
    move_pieces(t, (cts_kernel_params_t){.op = CTS_KERNEL_PUT});
}

KERNEL_CASE(put,
            .about = "A kernel's puts of many lengths and alignments write "
                     "their bytes and no others.",
            .rules = "KERN-02 KERN-01");

static void completion(cts_t *t)
{
    move_pieces(t, (cts_kernel_params_t){.op             = CTS_KERNEL_PUT,
                                         .erases_sources = true});
}

KERNEL_CASE(completion,
            .about = "A kernel overwrites the source of each put as soon as "
                     "that has completed.",
            .rules = "KERN-04");

static void read_pointer(cts_t *t)
{
    move_pieces(t, (cts_kernel_params_t){.op = CTS_KERNEL_READ});
}

KERNEL_CASE(read_pointer,
            .about = "A kernel reads the target's memory through a pointer.",
            .rules = "KERN-05");

static void write_pointer(cts_t *t)
{
    move_pieces(t, (cts_kernel_params_t){.op = CTS_KERNEL_WRITE});
}

KERNEL_CASE(write_pointer,
            .about = "A kernel writes the target's memory through a pointer.",
            .rules = "KERN-05");

static void atomic_add(cts_t *t)
{
    cts_region_t *region = cts_region_with(
            t, CTS_TARGET,
            &(cts_buffer_params_t){.length    = sizeof(uint64_t),
                                   .memory    = cts_instance(t)->remote,
                                   .remote    = true,
                                   .alignment = CTS_EXACTLY(0)});
    cts_buffer_t *local = cts_buffer_create(
            cts_entity(t),
            &(cts_buffer_params_t){.length = sizeof(uint64_t),
                                   .memory = cts_instance(t)->local});
    uint64_t sum = cts_seed(t);

    if (cts_is(t, CTS_TARGET)) {
        cts_region_store(region, 0, sizeof(sum), sum);
    }
    cts_barrier(t);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_batch_t *batch = cts_batch_create(cts_gpu(t), cts_entity(t));

        for (unsigned i = 0; i < ADDERS; ++i) {
            cts_batch_add(batch,
                          &(cts_call_t){.ep     = cts_ep(t),
                                        .local  = cts_iov(local, 0, 0),
                                        .region = region,
                                        .value  = cts_mix(cts_seed(t), i)});
        }
        cts_check_ok(NULL, launch(t, batch,
                                  (cts_kernel_params_t){.op = CTS_KERNEL_ADD,
                                                        .repeats = ADDS}));
    }
    cts_barrier(t);
    if (cts_is(t, CTS_TARGET)) {
        for (unsigned i = 0; i < ADDERS; ++i) {
            sum += ADDS * cts_mix(cts_seed(t), i);
        }
        cts_check_equal(NULL, "wrong-sum",
                        cts_region_load(region, 0, sizeof(sum)), sum);
        cts_buffer_check(region->buffer, NULL);
    }
}

KERNEL_CASE(
        atomic_add,
        .about =
                "Many teams of a kernel add to one word, and the sum is exact.",
        .rules = "KERN-03");
