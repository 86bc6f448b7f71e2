/*
 * Entries that touch each other in memory, which tempt a transport to join
 * them.
 */
#include <uct-cts/core.h>

#define IOV_FORMS (CTS_BIT(CTS_AM_SHORT_IOV) | CTS_EACH_ZCOPY)

#define ENTRIES_MAX 8
#define ENTRY_MAX   ((size_t)600)

typedef struct layout {
    const char *name;
    bool descends;
    unsigned skip_every; /* Leave a byte out after this many entries */
} layout_t;

static const layout_t layouts[] = {{"ascending"},
                                   {"descending", true},
                                   {"ascending in pairs", false, 2},
                                   {"descending in pairs", true, 2}};

static void lay_out(const layout_t *layout, const cts_buffer_t *buffer,
                    size_t length, uct_iov_t *iov, size_t count)
{
    size_t offset = 0;

    for (size_t i = 0; i < count; ++i) {
        size_t entry_length = (length + i) / count;

        if ((layout->skip_every != 0) && (i % layout->skip_every == 0)) {
            ++offset;
        }
        iov[layout->descends ? count - 1 - i : i] =
                cts_iov(buffer, offset, entry_length);
        offset += entry_length;
    }
}

static void post_entries(cts_t *t, const cts_transfer_params_t *whole,
                         const layout_t *layout, size_t count)
{
    cts_buffer_t *local = cts_local_buffer(t, whole->op, whole->length + count);
    uct_completion_t comp = cts_counter(1);
    cts_buffer_t *array   = cts_buffer_create(
              cts_entity(t), &(cts_buffer_params_t){count * sizeof(uct_iov_t),
                                                    .alignment = CTS_AT_END});
    uct_iov_t *iov = array->data;

    lay_out(layout, local, whole->length, iov, count);
    for (size_t i = 0, at = 0; (whole->op != CTS_GET_ZCOPY) && (i < count);
         at += iov[i++].length) {
        cts_memory_fill(local->memory, iov[i].buffer, iov[i].length,
                        whole->seed, at);
    }
    if (cts_call_post(&(cts_call_t){whole->op, cts_ep(t), .iov = iov,
                                    .iov_count = count, .region = whole->region,
                                    .comp = &comp}) == UCS_INPROGRESS) {
        cts_await("COMP-01", "await-completion",
                  "the completion of an operation", comp.count == 0);
    }
    cts_transfer_flush(t);
    for (size_t i = 0, at = 0; i < count; at += iov[i++].length) {
        const char *wrong = cts_memory_diagnose(local->memory, iov[i].buffer,
                                                iov[i].length, whole->seed, at);

        cts_check(cts_op_info(whole->op)->rule, "wrong-data", wrong == NULL,
                  "in entry %zu, %s", i, wrong);
    }
    cts_buffer_free(array);
    cts_buffer_free(local);
}

static void try_layouts(cts_t *t, cts_op_t op, cts_region_t *region,
                        size_t count)
{
    for (size_t i = 0; i < 2 * CTS_COUNT(layouts); ++i) {
        cts_transfer_params_t whole = {
                .op     = op,
                .region = region,
                .length = cts_fit(t, op,
                                  (i % 2 == 0) ? 8 * count :
                                                 (ENTRY_MAX * count) - 1),
                .seed = cts_mix(cts_seed(t), (((op * 100) + count) * 100) + i)};

        cts_context("%s, %zu entries, %s", cts_op_info(op)->name, count,
                    layouts[i / 2].name);
        if (cts_is(t, CTS_TARGET)) {
            cts_target_prepare(t, &whole);
        }
        cts_barrier(t);
        if (cts_is(t, CTS_INITIATOR)) {
            post_entries(t, &whole, &layouts[i / 2], count);
        }
        cts_barrier(t);
        if (cts_is(t, CTS_TARGET)) {
            cts_target_await(t, &whole);
        }
    }
}

static void adjacent_entries(cts_t *t)
{
    cts_region_t *region =
            cts_region_sized(t, CTS_TARGET, ENTRIES_MAX * ENTRY_MAX);
    bool has_tried = false;

    CTS_FOR_OPS (t, op, IOV_FORMS) {
        size_t most = CTS_MIN(cts_op_limits(&cts_entity(t)->attr, op).max_iov,
                              ENTRIES_MAX);

        for (size_t count = 2; count <= most; ++count) {
            try_layouts(t, op, region, count);
            has_tried = true;
        }
    }
    if (!has_tried) {
        cts_skip("single-iov", "takes only one entry");
    }
}

CTS_CASE(adjacent_entries,
         .about = "Entries that touch each other, upwards or downwards, are "
                  "taken in the order of the array, and nothing past that "
                  "array is read.",
         .rules = "RMA-03 RMA-06 RMA-07 AM-02 AM-06", .each = CTS_EACH_MEMORY,
         .flags = CTS_ANY_MODE, .needs.any_op = IOV_FORMS);
