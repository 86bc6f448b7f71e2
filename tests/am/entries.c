/* How a message is put together: header, iov entries and pack callback. */
#include <uct-cts/steps.h>
#include <uct-cts/sweep.h>

#include <string.h>

#define IOV_FORMS (CTS_BIT(CTS_AM_SHORT_IOV) | CTS_BIT(CTS_AM_ZCOPY))

static void entries(cts_t *t)
{
    cts_sweep_entries(t);
}

CTS_CASE(
        entries,
        .about =
                "Each number of entries up to max_iov arrives joined in order.",
        .rules = "AM-02 AM-06 AM-07",
        .each  = IOV_FORMS | CTS_EACH_MEMORY | CTS_EACH_SIZE_VARIANT,
        .flags = CTS_ANY_MODE);

static void headers(cts_t *t)
{
    cts_limits_t limits  = cts_limits(t);
    cts_series_t *series = cts_series_open(t);
    size_t most          = CTS_MIN(limits.max_header, limits.max);
    uint64_t random      = cts_seed(t);

    /* A variant changes only the limit, so it tries fewer lengths below it. */
    size_t each_until =
            (cts_instance(t)->variant[0] == '\0') ? 9 * CTS_KIB : 512;

    for (size_t header = 0; header <= most; ++header) {
        size_t payload = cts_random_in(&random, 1, 100);

        if ((header > each_until) && (header + 64 < most)) {
            header += cts_random_in(&random, 0, 2000);
            header = CTS_MIN(header, most - 64);
        }
        CTS_SERIES_ADD(series, .header = CTS_EXACTLY(header),
                       .length = cts_fit(t, CTS_AM_ZCOPY, header + payload));
        if ((header < 128) || (header == most)) {
            CTS_SERIES_ADD(series, .header = CTS_EXACTLY(header),
                           .length = cts_fit(t, CTS_AM_ZCOPY, header));
        }
    }
    CTS_SERIES_ADD(series, .header = CTS_EXACTLY(most), .length = limits.max,
                   .iovcnt = CTS_EXACTLY(limits.max_iov));
    cts_series_close(series);
}

CTS_CASE(headers,
         .about = "A zero-copy header of each length up to max_hdr arrives "
                  "ahead of the payload, though it is overwritten on return.",
         .rules = "AM-06 AM-07",
         .each  = CTS_BIT(CTS_AM_ZCOPY) | CTS_EACH_MEMORY |
                 CTS_EACH_SIZE_VARIANT,
         .flags = CTS_ANY_MODE);

static void empty(cts_t *t)
{
    cts_series_t *series = cts_series_open(t);

    if (cts_op(t) == CTS_AM_BCOPY) {
        CTS_SERIES_ADD(series, .length = 0);
    } else {
        cts_sweep_empty_entries(t);
    }
    if ((cts_op(t) == CTS_AM_ZCOPY) && (cts_limits(t).min <= 1) &&
        (cts_limits(t).max_header >= 1)) {
        CTS_SERIES_ADD(series, .length = 1, .header = CTS_EXACTLY(1),
                       .iovcnt = CTS_EXACTLY(0));
    }
    /* If an empty message was dropped, this one arrives in its place. */
    CTS_SERIES_ADD(series, .length = cts_fit(t, cts_op(t), 8));
    cts_series_close(series);
}

CTS_CASE(empty,
         .about = "Empty messages arrive, and an empty entry in any slot is "
                  "passed over without being read.",
         .rules = "AM-08", .each = IOV_FORMS | CTS_BIT(CTS_AM_BCOPY),
         .flags = CTS_ANY_MODE);

static void short_iov_fields(cts_t *t)
{
    static const unsigned counts[] = {1, 0, 2};
    size_t length                  = cts_fit(t, CTS_AM_SHORT_IOV, 8);
    cts_buffer_t *source = cts_guarded_alloc(cts_entity(t), 4 * length);

    for (size_t i = 0; i < CTS_COUNT(counts); ++i) {
        uct_iov_t entry = {source->data, length, source->memh, 2 * length,
                           counts[i]};
        uint64_t seed   = cts_mix(cts_seed(t), i);

        cts_context("count %u", entry.count);
        cts_context_fact("count", "%u", entry.count);
        cts_pattern_fill(source->data, source->length, seed, 0);
        if (cts_is(t, CTS_INITIATOR)) {
            cts_call_post(&(cts_call_t){
                    .op = CTS_AM_SHORT_IOV, .ep = cts_ep(t), .local = entry});
        }
        if (cts_is(t, CTS_TARGET)) {
            cts_inbox_await(cts_inbox(t), length, seed);
        }
    }
}

CTS_CASE(
        short_iov_fields,
        .about = "A short message ignores the count and stride of its entries.",
        .rules = "AM-24", .needs.iface = UCT_IFACE_FLAG_AM_SHORT,
        .flags = CTS_ANY_MODE);

typedef struct packing {
    size_t room;
    size_t length;
    uint64_t seed;
} packing_t;

static size_t pack_all_and_keep_some(void *destination, void *arg)
{
    const packing_t *packing = arg;

    memset(destination, cts_local_guard(), packing->room);
    cts_pattern_fill(destination, packing->length, packing->seed, 0);
    return packing->length;
}

static packing_t packing_at(cts_t *t, unsigned index)
{
    packing_t packing = {.room = cts_limits(t).max,
                         .seed = cts_mix(cts_seed(t), index)};

    packing.length =
            (index % 8 == 0) ? packing.room : packing.seed % packing.room;
    return packing;
}

static void pack_room(cts_t *t)
{
    const unsigned count = 300;
    ssize_t sent;

    for (unsigned i = 0; cts_is(t, CTS_INITIATOR) && (i < count); ++i) {
        packing_t packing = packing_at(t, i);

        cts_await("AM-15", "await-accepted", "a refused message to be accepted",
                  (sent = uct_ep_am_bcopy(cts_ep(t), 0, pack_all_and_keep_some,
                                          &packing, 0)) != UCS_ERR_NO_RESOURCE);
        cts_check_equal("AM-04", "packed-length", sent, packing.length);
    }
    for (unsigned i = 0; cts_is(t, CTS_TARGET) && (i < count); ++i) {
        packing_t packing = packing_at(t, i);

        cts_inbox_await(cts_inbox(t), packing.length, packing.seed);
    }
}

CTS_CASE(pack_room,
         .about = "A pack callback may write max_bcopy bytes, and only those "
                  "that it reports arrive.",
         .rules = "AM-04", .each = CTS_BIT(CTS_AM_BCOPY),
         .flags = CTS_ANY_MODE);
