#include "common.h"

#include <stdlib.h>

uint64_t v2_all_fields(const v2_field_t *fields)
{
    uint64_t mask = 0;

    for (; fields->name != NULL; ++fields) {
        mask |= fields->bit;
    }
    return mask;
}

/* Marks each byte that the call changes when the structure starts as poison. */
static void mark_written(cts_t *t, const v2_query_t *query, uint64_t mask,
                         uint8_t poison, bool *written)
{
    cts_buffer_t *attr = cts_guarded_alloc(cts_entity(t), query->size);
    uint8_t *before    = cts_alloc(query->size);
    ucs_status_t status;

    memset(attr->data, poison, query->size);
    memcpy(attr->data, &mask, sizeof(mask));
    if (query->set_inputs != NULL) {
        query->set_inputs(query->arg, attr->data);
    }
    memcpy(before, attr->data, query->size);
    status = query->call(query->arg, attr->data);
    cts_check(query->rule, "query-refused", status == UCS_OK, "%s gave %s",
              query->function, cts_status_fact(status));
    for (size_t i = 0; i < query->size; ++i) {
        written[i] |= ((uint8_t *)attr->data)[i] != before[i];
    }
    cts_buffer_check(attr, query->rule);
    cts_buffer_free(attr);
    free(before);
}

static size_t count_written(const bool *written, size_t offset, size_t size)
{
    size_t count = 0;

    for (size_t i = offset; i < offset + size; ++i) {
        count += written[i];
    }
    return count;
}

static void check_mask(cts_t *t, const v2_query_t *query, uint64_t mask)
{
    bool *written = cts_alloc(query->size);

    /* A value may equal one poison in some byte, but not both. */
    mark_written(t, query, mask, CTS_POISON, written);
    mark_written(t, query, mask, (uint8_t)~CTS_POISON, written);
    for (const v2_field_t *f = query->fields; f->name != NULL; ++f) {
        size_t least = (f->least > 0) ? f->least : f->size;

        if (mask & f->bit) {
            cts_expect(query->rule, "field-unwritten",
                       count_written(written, f->offset, least) == least,
                       "%s leaves %s unwritten, or a part of it, under the "
                       "mask %#jx",
                       query->function, cts_fact("field", "%s", f->name),
                       (uintmax_t)mask);
        } else {
            cts_expect(query->rule, "field-unasked",
                       count_written(written, f->offset, f->size) == 0,
                       "%s writes %s, which is not in the mask %#jx",
                       query->function, cts_fact("field", "%s", f->name),
                       (uintmax_t)mask);
        }
        memset(written + f->offset, 0, f->size);
    }
    cts_expect(query->rule, "input-written",
               count_written(written, 0, query->size) == 0,
               "%s changes the mask, an input or the padding at byte %td",
               query->function,
               (bool *)memchr(written, true, query->size) - written);
    free(written);
}

void v2_check_fields(cts_t *t, const v2_query_t *query)
{
    cts_set_rule(query->rule);
    check_mask(t, query, v2_all_fields(query->fields));
    for (const v2_field_t *f = query->fields; f->name != NULL; ++f) {
        check_mask(t, query, f->bit);
    }
    check_mask(t, query, 0);
}

const void *v2_fenced_copy(cts_t *t, const void *data, size_t length)
{
    cts_buffer_params_t params = {.length = length, .alignment = CTS_AT_END};

    return (length == 0) ?
                   NULL :
                   memcpy(cts_buffer_create(cts_entity(t), &params)->data, data,
                          length);
}

cts_address_t v2_swap_address(cts_t *t, cts_address_t own)
{
    cts_address_t peer;

    cts_oob_send(t, cts_peer(t), &own, sizeof(own));
    cts_oob_recv(t, cts_peer(t), &peer, sizeof(peer));
    return peer;
}

void v2_check_access(cts_t *t, cts_region_t *region, size_t offset,
                     size_t length)
{
    CTS_FOR_OPS (t, op, RMA_OPS) {
        cts_transfer_params_t params = {.op     = op,
                                        .length = cts_fit(t, op, length),
                                        .seed   = cts_mix(cts_seed(t), op),
                                        .region = region,
                                        .offset = offset};

        if (params.length > length) {
            continue;
        }
        if (cts_is(t, CTS_TARGET)) {
            cts_target_prepare(t, &params);
        }
        cts_barrier(t);
        if (cts_is(t, CTS_INITIATOR)) {
            cts_transfer_run(t, &params);
            cts_ep_flush(cts_ep(t));
        }
        cts_barrier(t);
        if (cts_is(t, CTS_TARGET)) {
            cts_target_await(t, &params);
        }
    }
}

#if CTS_V2_SINCE(1, 13)
cts_key_t v2_pack_key(cts_t *t, const cts_buffer_t *buffer, size_t offset,
                      const uct_md_mkey_pack_params_t *params, size_t size)
{
    cts_buffer_t *packed = cts_guarded_alloc(cts_entity(t), size);
    uct_md_h md          = cts_entity(t)->md;
    cts_key_t key        = {(uintptr_t)buffer->data, buffer->length, true};
    ucs_status_t status;

    if (size > CTS_KEY_MAX) {
        cts_broken("a packed key has %zu bytes; the suite's limit is %d", size,
                   CTS_KEY_MAX);
    }
    status =
            CTS_MKEY_PACK_V2(md, buffer->memh, (uint8_t *)buffer->data + offset,
                             buffer->length - offset, params, packed->data);
    cts_check(NULL, "pack-refused", status == UCS_OK,
              "uct_md_mkey_pack_v2 gave %s", cts_status_fact(status));
    cts_buffer_check(packed, NULL);
    memcpy(key.packed, packed->data, size);
    cts_buffer_free(packed);
    return key;
}
#endif
