/* Packed keys, their copies, and pointers to what they open. */
#include "host.h"

#include <string.h>
#include <uct-cts/pair.h>
#include <uct-cts/process.h>
#include <uct-cts/region.h>

#define COPIES 6

/* The target's buffer, and its key on all ranks. */
static cts_buffer_t *share_buffer(cts_t *t, size_t length, cts_key_t *key)
{
    cts_buffer_t *buffer = NULL;

    if (cts_is(t, CTS_TARGET)) {
        buffer = cts_buffer_create(
                cts_entity(t),
                &(cts_buffer_params_t){.length = length,
                                       .memory = cts_instance(t)->remote,
                                       .remote = true,
                                       .seed   = cts_seed(t)});
        cts_set_rule("MD-15");
        cts_key_pack(cts_entity(t), buffer, key);
    }
    cts_bcast(t, CTS_TARGET, key, sizeof(*key));
    if (!key->has_rkey) {
        cts_skip("no-key", "has no key for this kind of memory");
    }
    return buffer;
}

/* From a copy of exactly the packed size, which is gone afterwards. */
static uct_rkey_bundle_t unpack(cts_t *t, const cts_key_t *key, uint64_t seed)
{
    size_t size        = cts_entity(t)->md_attr.rkey_packed_size;
    cts_buffer_t *copy = cts_buffer_create(
            cts_entity(t),
            &(cts_buffer_params_t){.length = size, .seed = seed});
    uct_rkey_bundle_t bundle[2];

    cts_set_rule("MD-16");
    memcpy(copy->data, key->packed, size);
    memset(bundle, CTS_POISON, sizeof(bundle));
    cts_check_ok("MD-16",
                 uct_rkey_unpack(cts_entity(t)->component, copy->data, bundle));
    cts_check("MD-16", "overrun",
              (memcmp(copy->data, key->packed, size) == 0) &&
                      cts_is_poison(&bundle[1], sizeof(*bundle)),
              "uct_rkey_unpack wrote outside its bundle");
    cts_buffer_free(copy);
    return *bundle;
}

static void unpack_round(cts_t *t, void *key)
{
    if (cts_is(t, CTS_INITIATOR)) {
        uct_rkey_bundle_t bundle = unpack(t, key, 0);

        cts_check_ok("MD-17",
                     uct_rkey_release(cts_entity(t)->component, &bundle));
    }
}

static void key_copies(cts_t *t)
{
    cts_pair_t pair = cts_pair_open(t, cts_entity(t));
    uct_rkey_bundle_t copies[COPIES];
    cts_region_t region;
    cts_key_t key;

    region         = (cts_region_t){share_buffer(t, pair.region->length, &key)};
    region.address = key.address;
    region.length  = key.length;
    pair.region    = &region;
    for (size_t i = 0; pair.sends && (i < COPIES); ++i) {
        copies[i] = unpack(t, &key, cts_seed(t) + i);
    }

    /* Released from the middle on, so that older and newer ones stay. */
    for (size_t i = 0; i < COPIES; ++i) {
        const uct_rkey_bundle_t *copy = &copies[(i + (COPIES / 2)) % COPIES];

        cts_context("with %zu other copies released", i);
        cts_set_rule((i == 0) ? "MD-16" : "MD-17");
        region.rkey = pair.sends ? copy->rkey : UCT_INVALID_RKEY;
        cts_pair_check(&pair, RMA_OPS);
        if (pair.sends) {
            cts_check_ok("MD-17",
                         uct_rkey_release(cts_entity(t)->component, copy));
        }
    }
    cts_check_steady(t, "MD-17", 64, unpack_round, &key);
}

CTS_CASE(key_copies,
         .about = "A key stays within its size, and each copy of it works by "
                  "itself.",
         .rules = "MD-16 MD-15 MD-17", .setup = CTS_SETUP_IFACE,
         .needs = {.md = UCT_MD_FLAG_NEED_RKEY, .any_op = RMA_OPS});

static void several_keys(cts_t *t)
{
    cts_pair_t pairs[COPIES];

    pairs[0] = cts_pair_open(t, cts_entity(t));
    for (size_t i = 1; i < COPIES; ++i) {
        pairs[i] = pairs[0];
        pairs[i].region =
                cts_region_sized(t, CTS_TARGET, pairs[0].region->length);
    }
    for (size_t i = 0; i < COPIES; ++i) {
        cts_context("region %zu", i);
        cts_pair_check(&pairs[i], RMA_OPS);
    }
}

CTS_CASE(
        several_keys,
        .about =
                "Keys of several regions, open together, each reach their own.",
        .rules = "MD-16", .setup = CTS_SETUP_IFACE,
        .needs = {.md = UCT_MD_FLAG_NEED_RKEY, .any_op = RMA_OPS});

static bool has_rkey_ptr(const cts_resource_t *resource)
{
#if UCT_API >= UCT_VERSION(1, 14)
    if (resource->component_flags & UCT_COMPONENT_FLAG_RKEY_PTR) {
        return true;
    }
#endif
    return resource->md_attr.cap.flags & UCT_MD_FLAG_RKEY_PTR;
}

CTS_NEED("rkey-ptr", "lacks rkey_ptr", has_rkey_ptr(resource));

static void use_pointers(cts_t *t, const cts_key_t *key)
{
    size_t offsets[]          = {0, 1, cts_page_size() - 1, cts_page_size(),
                                 key->length - 1};
    uct_component_h component = cts_entity(t)->component;
    uct_rkey_bundle_t bundle  = unpack(t, key, cts_seed(t));
    void *pointer;

    cts_set_rule("MD-18");
    for (size_t i = CTS_COUNT(offsets); i-- > 0;) {
        size_t rest = key->length - offsets[i];

        cts_context("offset %zu", offsets[i]);
        cts_check_ok("MD-18",
                     uct_rkey_ptr(component, &bundle, key->address + offsets[i],
                                  &pointer));
        cts_check("MD-18", "pointer-reads",
                  cts_pattern_scan(pointer, rest, cts_seed(t), offsets[i]) ==
                          rest,
                  "the pointer does not show the owner's bytes");
    }
    cts_pattern_fill(pointer, key->length, ~cts_seed(t), 0);
    cts_check_ok("MD-17", uct_rkey_release(component, &bundle));
}

static void rkey_ptr(cts_t *t)
{
    cts_key_t key;
    cts_buffer_t *buffer = share_buffer(t, (2 * cts_page_size()) + 5, &key);

    if (buffer != NULL) {
        cts_pattern_fill(buffer->data, buffer->length, cts_seed(t), 0);
    }
    cts_barrier_idle(t);
    if (cts_is(t, CTS_INITIATOR)) {
        use_pointers(t, &key);
    }
    cts_barrier_idle(t);
    if (buffer != NULL) {
        cts_check("MD-18", "pointer-writes",
                  cts_pattern_scan(buffer->data, buffer->length, ~cts_seed(t),
                                   0) == buffer->length,
                  "the owner does not see what was stored through the pointer");
        cts_buffer_check(buffer, "MD-18");
    }
}

CTS_CASE(rkey_ptr,
         .about = "A pointer from a key loads and stores the owner's bytes.",
         .rules = "MD-18", .setup = CTS_SETUP_MD,
         .needs.also = "rkey-ptr host-access");

static void rkey_ptr_outside(cts_t *t)
{
    uct_rkey_bundle_t bundle;
    cts_key_t key;
    void *pointer;

    share_buffer(t, cts_page_size(), &key);
    if (cts_is(t, CTS_INITIATOR)) {
        /* Far enough for any rounding of the region. */
        uint64_t outside[] = {key.address + (1024 * CTS_MIB),
                              key.address - (1024 * CTS_MIB)};

        bundle = unpack(t, &key, cts_seed(t));
        cts_set_rule("MD-19");
        cts_log_allow();
        for (size_t i = 0; i < CTS_COUNT(outside); ++i) {
            cts_expect("MD-19", "outside-mapped",
                       uct_rkey_ptr(cts_entity(t)->component, &bundle,
                                    outside[i], &pointer) < 0,
                       "an address 1 GiB outside the region was mapped");
        }
        cts_log_forbid();
        cts_check_ok("MD-17",
                     uct_rkey_release(cts_entity(t)->component, &bundle));
    }
}

CTS_CASE(rkey_ptr_outside,
         .about = "A key gives no pointer for an address outside its region.",
         .rules = "MD-19", .setup = CTS_SETUP_MD,
         .needs.also = "rkey-ptr host-access");
