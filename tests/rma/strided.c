/* Entries that stand for several blocks. */
#include <uct-cts/core.h>

#include <string.h>

#define STRIDED_ID 1
#define BLOCK      ((size_t)48)
#define BLOCKS     3
#define TOTAL      (BLOCKS * BLOCK)
#define SPAN       (2 * TOTAL)

/* Messages land here, so that they can be judged as puts are. The id is one
 * more for each stride, which keeps late duplicates apart. */
static ucs_status_t store(void *destination, void *data, size_t length,
                          unsigned flags)
{
    cts_check("RMA-10", "message-length", length == TOTAL,
              "%zu bytes arrived, not %zu", length, TOTAL);
    memcpy(destination, data, length);
    return UCS_OK;
}

/* What the destination should hold if the blocks are this far apart. */
static void model(bool is_get, uint64_t seed, size_t stride, uint8_t *image)
{
    memset(image, is_get ? cts_local_guard() : cts_remote_guard(), SPAN);
    for (size_t block = 0; block < BLOCKS; ++block) {
        cts_pattern_fill(image + (block * (is_get ? stride : BLOCK)), BLOCK,
                         seed, block * (is_get ? BLOCK : stride));
    }
}

static void check_blocks(const cts_buffer_t *buffer, bool is_get, uint64_t seed,
                         size_t stride)
{
    uint8_t found[SPAN], right[SPAN], unspaced[SPAN];

    buffer->memory->copy(found, buffer->data, SPAN);
    model(is_get, seed, stride, right);
    model(is_get, seed, BLOCK, unspaced);
    cts_check("RMA-10", "stride-ignored",
              (memcmp(found, right, SPAN) == 0) ||
                      (memcmp(found, unspaced, SPAN) != 0),
              "the stride was ignored: the blocks were taken as adjacent");
    cts_check("RMA-10", "wrong-blocks", memcmp(found, right, SPAN) == 0,
              "other bytes moved than the blocks");
}

static bool is_written(const cts_buffer_t *buffer)
{
    uint8_t found[TOTAL];

    buffer->memory->copy(found, buffer->data, TOTAL);
    return memchr(found, cts_remote_guard(), TOTAL) == NULL;
}

/* Whether it was accepted. An error is an honest answer too. */
static bool is_accepted(cts_t *t, cts_call_t *call)
{
    uct_completion_t comp = cts_counter(1);
    ucs_status_t status;

    call->comp = &comp;
    cts_log_allow();
    cts_await("AM-15", "await-accepted", "a refused operation to be accepted",
              (status = cts_call(call)) != UCS_ERR_NO_RESOURCE);
    cts_log_forbid();
    cts_await("COMP-01", "await-completion", "the completion of an operation",
              (status != UCS_INPROGRESS) || (comp.count == 0));
    cts_transfer_flush(t);
    call->comp = NULL;
    return !UCS_STATUS_IS_ERR(status);
}

static void try_stride(cts_t *t, size_t stride, uint8_t id)
{
    bool is_get          = cts_op(t) == CTS_GET_ZCOPY;
    uint64_t seed        = cts_mix(cts_seed(t), stride);
    cts_region_t *region = cts_region_sized(t, CTS_TARGET, SPAN);
    cts_buffer_t *local  = cts_local_buffer(t, cts_op(t), SPAN);
    cts_call_t call      = {
                 .op     = cts_op(t),
                 .ep     = cts_ep(t),
                 .id     = id,
                 .region = region,
                 .local  = {local->data, BLOCK, local->memh, stride, BLOCKS}};
    cts_buffer_t *remote = region->buffer, *source = is_get ? remote : local;

    cts_context("%d blocks of %zu bytes, stride %zu", BLOCKS, BLOCK, stride);
    cts_context_fact("stride", "%zu", stride);
    if (source != NULL) {
        cts_memory_fill(source->memory, source->data, SPAN, seed, 0);
    }
    if ((cts_op(t) == CTS_AM_ZCOPY) && (remote != NULL)) {
        cts_check_ok("AM-09",
                     uct_iface_set_am_handler(
                             cts_entity(t)->iface, id, store, remote->data,
                             cts_handler_flags(cts_entity(t))));
    }
    cts_barrier(t);
    if (cts_is(t, CTS_INITIATOR) && !is_accepted(t, &call)) {
        cts_skip("refuses-stride", "refuses strided entries");
    }
    cts_barrier(t);
    if (is_get && cts_is(t, CTS_INITIATOR)) {
        check_blocks(local, true, seed, stride);
    } else if (!is_get && (remote != NULL)) {
        cts_await("RMA-10", "await-blocks", "the blocks to arrive",
                  is_written(remote));
        check_blocks(remote, false, seed, stride);
    }
}

static void strided(cts_t *t)
{
    if (cts_fit(t, cts_op(t), TOTAL) != TOTAL) {
        cts_skip("no-op-for-length", "takes no operation of %zu bytes", TOTAL);
    }
    try_stride(t, BLOCK, STRIDED_ID);
    try_stride(t, 2 * BLOCK, STRIDED_ID + 1);
}

CTS_CASE(strided,
         .about = "An entry with a count moves that many blocks, a stride "
                  "apart, or is refused.",
         .rules = "RMA-10", .each = CTS_EACH_ZCOPY | CTS_EACH_MEMORY,
         .flags = CTS_ANY_MODE);
