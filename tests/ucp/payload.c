#include "payload.h"

#include <stdlib.h>

/* A source's pattern goes on for this many bytes. Otherwise a copy that runs
 * too far would write guard bytes over guard bytes. */
#define OVERHANG 8

/* UCP's longest header. It changes its protocol where a header and the data no
 * longer fit a limit of the transport. */
#define MAX_HEADER 48

/* The first long length. Cut to 16 bits, it still holds a header. */
#define PAST_16_BITS 70000

static payload_size_t size_of(size_t length)
{
    return (length + MAX_HEADER > UINT16_MAX) ? PAYLOAD_LONG : PAYLOAD_SHORT;
}

void payload_set_facts(const payload_t *payload)
{
    cts_context_fact("size", "%s",
                     (size_of(payload->length) == PAYLOAD_LONG) ? "long" :
                                                                  "short");
    cts_context_fact("datatype", "%s", payload->is_iov ? "iov" : "contiguous");
}

static size_t part_count(const payload_t *payload)
{
    return payload->is_iov ? PAYLOAD_PARTS : 1;
}

/* An iov has an empty entry. Sender and receiver cut theirs differently. */
static void cut(payload_t *payload, uint64_t seed)
{
    size_t left = payload->length;

    for (size_t i = 0; i + 1 < part_count(payload); ++i) {
        payload->iov[i].length = (i == 1) ? 0 : cts_random_in(&seed, 0, left);
        left -= payload->iov[i].length;
    }
    payload->iov[part_count(payload) - 1].length = left;
}

static void allocate(cts_t *t, payload_t *payload, const cts_memory_t *memory,
                     size_t overhang)
{
    cut(payload, cts_mix(payload->seed, overhang));
    for (size_t i = 0; i < part_count(payload); ++i) {
        cts_buffer_params_t params = {.length =
                                              payload->iov[i].length + overhang,
                                      .memory = memory,
                                      .seed   = payload->seed};

        payload->parts[i]      = cts_buffer_create(cts_entity(t), &params);
        payload->iov[i].buffer = payload->parts[i]->data;
    }
}

void payload_make_source(cts_t *t, payload_t *payload,
                         const cts_memory_t *memory)
{
    size_t position = 0;

    allocate(t, payload, memory, OVERHANG);
    for (size_t i = 0; i < part_count(payload); ++i) {
        cts_memory_fill(memory, payload->parts[i]->data,
                        payload->parts[i]->length, payload->seed, position);
        position += payload->iov[i].length;
    }
}

void payload_make_destination(cts_t *t, payload_t *payload,
                              const cts_memory_t *memory)
{
    allocate(t, payload, memory, 0);
}

void *payload_buffer(payload_t *payload)
{
    return payload->is_iov ? payload->iov : payload->iov[0].buffer;
}

size_t payload_count(const payload_t *payload)
{
    return payload->is_iov ? PAYLOAD_PARTS : payload->length;
}

ucp_request_param_t payload_params(const payload_t *payload)
{
    return (ucp_request_param_t){.op_attr_mask = UCP_OP_ATTR_FIELD_DATATYPE,
                                 .datatype     = payload->is_iov ?
                                                         ucp_dt_make_iov() :
                                                         ucp_dt_make_contig(1)};
}

void payload_check_and_free(payload_t *payload)
{
    size_t position = 0;

    for (size_t i = 0; i < part_count(payload); ++i) {
        cts_buffer_t *part = payload->parts[i];
        const char *wrong =
                cts_memory_diagnose(part->memory, part->data, part->length,
                                    payload->seed, position);

        cts_check(NULL, "wrong-data", wrong == NULL, "%s", wrong);
        cts_buffer_check(part, NULL);
        cts_buffer_free(part);
        position += payload->iov[i].length;
    }
}

typedef struct lengths {
    size_t *items;
    size_t count;
    payload_size_t size;
} lengths_t;

static void add(lengths_t *lengths, size_t first, size_t last)
{
    for (size_t length = first; length <= last; ++length) {
        size_t at = 0;

        while ((at < lengths->count) && (lengths->items[at] != length)) {
            ++at;
        }
        if ((at == lengths->count) && (size_of(length) == lengths->size)) {
            *CTS_APPEND(lengths->items, lengths->count) = length;
        }
    }
}

size_t *payload_lengths(cts_t *t, uint64_t ops, payload_size_t size,
                        size_t *count)
{
    const uct_iface_attr_t *attr = &cts_resource(t)->attr;
    size_t most   = cts_instance(t)->full_tier ? 16 * CTS_MIB : 256 * CTS_KIB;
    bool is_brief = !selection_is_confined(cts_resource(t));
    lengths_t lengths = {.size = size};

    add(&lengths, PAST_16_BITS, PAST_16_BITS);
    for (size_t power = 1; power <= most; power *= 2) {
        add(&lengths, power - 1, is_brief ? power - 1 : power + 1);
    }
    add(&lengths, PAYLOAD_THRESHOLD - 1, PAYLOAD_THRESHOLD + 1);
    for (cts_op_t op = CTS_AM_SHORT; op <= CTS_GET_ZCOPY; ++op) {
        size_t limit = cts_op_limits(attr, op).max;

        if ((ops & CTS_BIT(op)) && cts_op_supported(attr, op) &&
            (limit <= most)) {
            add(&lengths, limit - CTS_MIN(limit, MAX_HEADER), limit + 1);
        }
    }

    /* More than two of UCP's largest fragments. */
    add(&lengths, CTS_MIB + 13, CTS_MIB + 13);

    /* On another host, the limits may differ. */
    cts_bcast(t, CTS_TARGET, &lengths.count, sizeof(lengths.count));
    if (!cts_is(t, CTS_TARGET)) {
        free(lengths.items);
        lengths.items = cts_alloc(lengths.count * sizeof(size_t));
    }
    cts_bcast(t, CTS_TARGET, lengths.items, lengths.count * sizeof(size_t));
    *count = lengths.count;
    return lengths.items;
}
