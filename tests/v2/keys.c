/* Packing, unpacking, comparing and exporting keys. */
#include "common.h"

#define LENGTH (16 * CTS_KIB)

#if CTS_V2_SINCE(1, 13)

/* NULL except at the target. */
static cts_buffer_t *target_buffer(cts_t *t)
{
    cts_buffer_params_t params = {.length    = LENGTH,
                                  .memory    = cts_instance(t)->remote,
                                  .remote    = true,
                                  .alignment = CTS_EXACTLY(0)};

    return cts_is(t, CTS_TARGET) ? cts_buffer_create(cts_entity(t), &params) :
                                   NULL;
}

/* The target's key, on all ranks. */
static cts_key_t share_key(cts_t *t, const cts_buffer_t *buffer, size_t offset,
                           const uct_md_mkey_pack_params_t *params)
{
    cts_key_t key;

    if (buffer != NULL) {
        key = v2_pack_key(t, buffer, offset, params,
                          cts_entity(t)->md_attr.rkey_packed_size);
    }
    cts_bcast(t, CTS_TARGET, &key, sizeof(key));
    return key;
}

static cts_region_t *open_region(cts_t *t, cts_buffer_t *buffer,
                                 const cts_key_t *key)
{
    return cts_region_open(cts_entity(t), buffer,
                           cts_is(t, CTS_INITIATOR) ? key : NULL);
}

static void pack_key(cts_t *t)
{
    uct_md_mkey_pack_params_t params =
            V2_POISONED(uct_md_mkey_pack_params_t, 0);
    cts_buffer_t *buffer = target_buffer(t);
    cts_key_t key;

    cts_context("the whole buffer, with an empty mask");
    key = share_key(t, buffer, 0, &params);
    v2_check_access(t, open_region(t, buffer, &key), 0, LENGTH);

    cts_context("the buffer's second half, with flags of 0");
    params = (uct_md_mkey_pack_params_t){UCT_MD_MKEY_PACK_FIELD_FLAGS, 0};
    key    = share_key(t, buffer, LENGTH / 2, &params);
    v2_check_access(t, open_region(t, buffer, &key), LENGTH / 2, LENGTH / 2);
}

#else
V2_LEFT_OUT(pack_key);
#endif

CTS_CASE(pack_key,
         .about = "A key from the v2 call keeps to its size, and gives access "
                  "to a buffer or to a part of it.",
         .rules = "V2-19", .flags = CTS_ANY_MODE, .each = CTS_EACH_MEMORY,
         .needs = {.md     = UCT_MD_FLAG_NEED_RKEY,
                   .any_op = RMA_OPS,
                   .also   = "v2-header v2-mkey-pack"});

#if CTS_V2_SINCE(1, 19)

static void unpack_and_access(cts_t *t, cts_buffer_t *buffer, cts_key_t key,
                              const uct_rkey_unpack_params_t *params)
{
    uct_component_h component = cts_entity(t)->component;
    uct_rkey_bundle_t bundle;
    cts_region_t *region;

    key.has_rkey = false;
    region       = open_region(t, buffer, &key);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_check_ok("V2-20", uct_rkey_unpack_v2(component, key.packed, params,
                                                 &bundle));
        region->rkey = bundle.rkey;
    }
    v2_check_access(t, region, 0, LENGTH);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_check_ok("MD-17", uct_rkey_release(component, &bundle));
    }
}

static void unpack_key(cts_t *t)
{
    uct_rkey_unpack_params_t params = V2_POISONED(uct_rkey_unpack_params_t, 0);
    cts_buffer_t *buffer            = target_buffer(t);
    cts_key_t key = share_key(t, buffer, 0, &(uct_md_mkey_pack_params_t){0});

    cts_context("an empty mask");
    unpack_and_access(t, buffer, key, &params);
    cts_context("an unknown system device");
    params.field_mask = UCT_RKEY_UNPACK_FIELD_SYS_DEVICE;
    params.sys_device = UCS_SYS_DEVICE_ID_UNKNOWN;
    unpack_and_access(t, buffer, key, &params);
}

#else
V2_LEFT_OUT(unpack_key);
#endif

CTS_CASE(unpack_key,
         .about = "A key that the v2 call unpacks carries puts and gets.",
         .rules = "V2-20", .flags = CTS_ANY_MODE, .each = CTS_EACH_MEMORY,
         .needs = {.md     = UCT_MD_FLAG_NEED_RKEY,
                   .any_op = RMA_OPS,
                   .also   = "v2-header v2-rkey-unpack"});

#if CTS_V2_SINCE(1, 16)

#define KEYS 4

static int compare(cts_t *t, uct_rkey_t a, uct_rkey_t b)
{
    int result = INT32_MIN;
    ucs_status_t status =
            uct_rkey_compare(cts_entity(t)->component, a, b,
                             &(uct_rkey_compare_params_t){0}, &result);

    if (status == UCS_ERR_UNSUPPORTED) {
        cts_skip("no-key-comparison", "does not compare keys");
    }
    cts_check("V2-21", "compare-refused", status == UCS_OK,
              "uct_rkey_compare gave %s", cts_status_fact(status));
    return (result > 0) - (result < 0);
}

static void check_order(int order[KEYS][KEYS])
{
    for (size_t i = 0; i < KEYS; ++i) {
        for (size_t j = 0; j < KEYS; ++j) {
            cts_check("V2-21", "order-asymmetric", order[i][j] == -order[j][i],
                      "keys %zu and %zu compare as %d, and as %d when swapped",
                      i, j, order[i][j], order[j][i]);
            for (size_t k = 0; k < KEYS; ++k) {
                cts_check("V2-21", "order-intransitive",
                          (order[i][j] > 0) || (order[j][k] > 0) ||
                                  (order[i][k] <= 0),
                          "key %zu is above key %zu, yet key %zu lies between "
                          "them the other way",
                          i, k, j);
            }
        }
    }
}

static void compare_keys(cts_t *t)
{
    cts_region_t *regions[KEYS];
    int order[KEYS][KEYS] = {{0}};

    for (size_t i = 0; i < KEYS; ++i) {
        regions[i] = cts_region_sized(t, CTS_TARGET, LENGTH);
    }
    for (size_t i = 0; cts_is(t, CTS_INITIATOR) && (i < KEYS); ++i) {
        for (size_t j = 0; j < KEYS; ++j) {
            order[i][j] = compare(t, regions[i]->rkey, regions[j]->rkey);
        }
    }
    check_order(order);
    cts_bcast(t, CTS_INITIATOR, order, sizeof(order));
    for (size_t i = 1; i < KEYS; ++i) {
        if (order[0][i] == 0) {
            cts_context("key 0 in place of key %zu, which compares as equal",
                        i);
            regions[i]->rkey = regions[0]->rkey;
            v2_check_access(t, regions[i], 0, LENGTH);
        }
    }
}

#else
V2_LEFT_OUT(compare_keys);
#endif

CTS_CASE(compare_keys,
         .about = "Keys can be sorted, and one that equals another gives the "
                  "same access.",
         .rules = "V2-21", .flags = CTS_ANY_MODE,
         .needs = {.md     = UCT_MD_FLAG_NEED_RKEY,
                   .any_op = RMA_OPS,
                   .also   = "v2-header v2-rkey-compare"});

#if CTS_V2_SINCE(1, 14)

/* Rank 0 puts the target's exported buffer into another of the target's. */
static void attach(cts_t *t)
{
    uct_md_mkey_pack_params_t export = {UCT_MD_MKEY_PACK_FIELD_FLAGS,
                                        UCT_MD_MKEY_PACK_FLAG_EXPORT};
    uct_md_attr_v2_t attr = {UCT_MD_ATTR_FIELD_EXPORTED_MKEY_PACKED_SIZE};
    uct_md_mem_attach_params_t params =
            V2_POISONED(uct_md_mem_attach_params_t, 0);
    uct_md_h md          = cts_entity(t)->md;
    size_t length        = cts_fit(t, CTS_PUT_ZCOPY, LENGTH);
    cts_region_t *region = cts_region_sized(t, CTS_TARGET, LENGTH);
    cts_buffer_t *buffer = target_buffer(t);
    cts_call_t put       = {CTS_PUT_ZCOPY, cts_ep(t), .region = region};
    cts_key_t key;

    cts_check_ok("V2-13", uct_md_query_v2(md, &attr));
    if (buffer != NULL) {
        cts_pattern_fill(buffer->data, length, cts_seed(t), 0);
        key = v2_pack_key(t, buffer, 0, &export,
                          attr.exported_mkey_packed_size);
    }
    cts_bcast(t, CTS_TARGET, &key, sizeof(key));
#if CTS_V2_SINCE(1, 19)
    params.field_mask = UCT_MD_MEM_ATTACH_FIELD_MKEY_SIZE;
    params.mkey_size  = attr.exported_mkey_packed_size;
#endif
    if (cts_is(t, CTS_INITIATOR)) {
        put.local = (uct_iov_t){(void *)key.address, length, .count = 1};
        cts_check_ok("V2-22", uct_md_mem_attach(md, key.packed, &params,
                                                &put.local.memh));
        cts_call_post(&put);
        cts_ep_flush(put.ep);
        cts_check_ok("V2-22", uct_md_mem_dereg(md, put.local.memh));
    }
    cts_barrier(t);
    if (buffer != NULL) {
        cts_target_await(t, &(cts_transfer_params_t){.op     = CTS_PUT_ZCOPY,
                                                     .length = length,
                                                     .seed   = cts_seed(t),
                                                     .region = region});
    }
}

#else
V2_LEFT_OUT(attach);
#endif

#if UCT_API >= UCT_VERSION(1, 14)
#define EXPORTED_MKEY UCT_MD_FLAG_EXPORTED_MKEY
#else
#define EXPORTED_MKEY 0
#endif

CTS_CASE(attach,
         .about = "A process that attaches to exported memory can put from it.",
         .rules = "V2-22", .flags = CTS_ANY_MODE | CTS_NEEDS_PEER,
         .needs = {.iface = UCT_IFACE_FLAG_PUT_ZCOPY,
                   .md    = EXPORTED_MKEY,
                   .also  = "v2-header v2-mem-attach host-registration"});
