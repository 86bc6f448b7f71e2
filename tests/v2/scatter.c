/* The v2 attributes of an iface, and the scatter-gather put that they offer. */
#include "common.h"

#if CTS_V2_SINCE(1, 22) || (CTS_V2_SINCE(1, 20) && !CTS_V2_SINCE(1, 21))

#define FIELD(_bit, _field) \
    V2_FIELD(uct_iface_attr_v2_t, UCT_IFACE_ATTR_FIELD_##_bit, _field)

/* The tokens are left out: an iface without them may refuse their fields. */
static const v2_field_t outputs[] = {
#if CTS_V2_SINCE(1, 22)
        FIELD(MAX_PUT_SGL_ZCOPY_COUNT, max_put_sgl_zcopy_count),
        FIELD(CAP_FLAGS, cap.flags),
#else
        FIELD(DEVICE_MEM_ELEMENT_SIZE, device_mem_element_size),
#endif
#ifdef UCT_IFACE_FLAG_V2_GET_SGL_ZCOPY
        FIELD(MAX_GET_SGL_ZCOPY_COUNT, max_get_sgl_zcopy_count),
#endif
        {0}};

static ucs_status_t query(void *iface, void *attr)
{
    return uct_iface_query_v2(iface, attr);
}

static void iface_fields(cts_t *t)
{
    v2_check_fields(t, &(v2_query_t){"V2-27", "uct_iface_query_v2",
                                     sizeof(uct_iface_attr_v2_t), outputs,
                                     query, NULL, cts_entity(t)->iface});
}

#else
V2_LEFT_OUT(iface_fields);
#endif

CTS_CASE(iface_fields,
         .about = "uct_iface_query_v2 writes the fields of its mask and no "
                  "others.",
         .rules = "V2-27", .setup = CTS_SETUP_IFACE, .ranks = 1,
         .needs.also = "v2-header v2-iface-query");

#if CTS_V2_SINCE(1, 22)

#define ELEMENTS_MAX 256
#define ELEMENT_MAX  1000
#define SLOT         (ELEMENT_MAX + (2 * CTS_GUARD_SIZE))

/* The elements take turns between two regions, and run backwards in them. */
static cts_transfer_params_t element(cts_t *t, cts_region_t **regions,
                                     size_t count, size_t index)
{
    uint64_t seed = cts_mix(cts_mix(cts_seed(t), count), index);

    return (cts_transfer_params_t){.op     = CTS_PUT_ZCOPY,
                                   .length = 1 + (seed % ELEMENT_MAX),
                                   .seed   = seed,
                                   .region = regions[index % 2],
                                   .offset = (count - 1 - index) * SLOT};
}

static void put_elements(cts_t *t, cts_region_t **regions, size_t count)
{
    cts_buffer_t *source  = cts_local_buffer(t, CTS_PUT_ZCOPY, count * SLOT);
    uct_completion_t comp = cts_counter(1);
    uint64_t addresses[ELEMENTS_MAX];
    uct_mem_h handles[ELEMENTS_MAX];
    uct_rkey_t keys[ELEMENTS_MAX];
    size_t lengths[ELEMENTS_MAX];
    void *buffers[ELEMENTS_MAX];
    ucs_status_t status;

    for (size_t i = 0; i < count; ++i) {
        cts_transfer_params_t put = element(t, regions, count, i);

        buffers[i]   = (uint8_t *)source->data + (i * SLOT);
        lengths[i]   = put.length;
        handles[i]   = source->memh;
        addresses[i] = put.region->address + put.offset;
        keys[i]      = put.region->rkey;
        cts_memory_fill(source->memory, buffers[i], put.length, put.seed, 0);
    }
    cts_await("V2-28", "await-room", "room for a scatter-gather put",
              (status = uct_ep_put_sgl_zcopy(
                       cts_ep(t), buffers, lengths, handles, addresses, keys,
                       NULL, NULL, count, &comp)) != UCS_ERR_NO_RESOURCE);
    cts_check("V2-28", "put-refused", !UCS_STATUS_IS_ERR(status),
              "uct_ep_put_sgl_zcopy gave %s", cts_status_fact(status));
    cts_await("V2-28", "await-completion", "the put's completion",
              (status == UCS_OK) || (comp.count <= 0));
    cts_memory_set(source->memory, source->data, source->length, source->guard);
    cts_ep_flush(cts_ep(t));
    cts_check("V2-28", "put-completion",
              (comp.count == (status == UCS_OK)) && (comp.status == UCS_OK),
              "after %s, the completion has the count %d and %s",
              cts_ucs_name(status), comp.count, cts_status_fact(comp.status));
    cts_buffer_free(source);
}

static void put_sgl(cts_t *t)
{
    uct_iface_attr_v2_t attr = {.field_mask = v2_all_fields(outputs)};
    cts_region_t *regions[2];
    size_t most;

    cts_check_ok("V2-27", uct_iface_query_v2(cts_entity(t)->iface, &attr));
    if (!(attr.cap.flags & UCT_IFACE_FLAG_V2_PUT_SGL_ZCOPY)) {
        cts_skip("no-put-sgl", "lacks put_sgl_zcopy");
    }
    most = CTS_MIN(attr.max_put_sgl_zcopy_count, (size_t)ELEMENTS_MAX);
    cts_check("V2-27", "no-sgl-elements", most > 0,
              "the iface has scatter-gather puts of at most 0 elements");
    regions[0] = cts_region_sized(t, CTS_TARGET, most * SLOT);
    regions[1] = cts_region_sized(t, CTS_TARGET, most * SLOT);

    for (size_t count = most; count > 0; count /= 2) {
        cts_context("%zu elements", count);
        if (cts_is(t, CTS_INITIATOR)) {
            put_elements(t, regions, count);
        }
        cts_barrier(t);
        for (size_t i = 0; cts_is(t, CTS_TARGET) && (i < count); ++i) {
            cts_transfer_params_t put = element(t, regions, count, i);

            cts_target_await(t, &put);
        }
        cts_barrier(t);
    }
}

#else
V2_LEFT_OUT(put_sgl);
#endif

CTS_CASE(put_sgl,
         .about = "A scatter-gather put of any count fills places in two "
                  "regions, and nothing between them.",
         .rules = "V2-28 V2-27", .flags = CTS_ANY_MODE, .each = CTS_EACH_MEMORY,
         .needs = {.any_op = CTS_EACH_PUT_FORM,
                   .also   = "v2-header v2-put-sgl"});
