/* An iface's attributes are complete, stable and consistent. */
#include <uct-cts/gpu.h>
#include <uct-cts/pair.h>

#include <math.h>
#include <string.h>

#define BITS(_first, _last) (((_last) << 1) - (_first))

static uint64_t known_flags(void)
{
    uint64_t flags =
            BITS(UCT_IFACE_FLAG_AM_SHORT, UCT_IFACE_FLAG_PUT_ZCOPY) |
            BITS(UCT_IFACE_FLAG_GET_SHORT, UCT_IFACE_FLAG_GET_ZCOPY) |
            BITS(UCT_IFACE_FLAG_ATOMIC_CPU, UCT_IFACE_FLAG_EP_KEEPALIVE) |
            BITS(UCT_IFACE_FLAG_TAG_EAGER_SHORT, UCT_IFACE_FLAG_TAG_RNDV_ZCOPY);

#ifdef UCT_IFACE_FLAG_PUT_AM_ORDER
    flags |= UCT_IFACE_FLAG_PUT_AM_ORDER;
#endif
#ifdef UCT_IFACE_FLAG_INTER_NODE
    flags |= UCT_IFACE_FLAG_INTER_NODE;
#endif
#ifdef UCT_IFACE_FLAG_DEVICE_EP
    flags |= UCT_IFACE_FLAG_DEVICE_EP;
#endif
#ifdef UCT_IFACE_FLAG_DEVICE_LKEY
    flags |= UCT_IFACE_FLAG_DEVICE_LKEY;
#endif
    return flags;
}

static void check_flags(const cts_entity_t *entity)
{
    const uct_iface_attr_t *attr = &entity->attr;
    uint64_t flags               = attr->cap.flags;
    uint64_t atomics =
            attr->cap.atomic32.op_flags | attr->cap.atomic32.fop_flags |
            attr->cap.atomic64.op_flags | attr->cap.atomic64.fop_flags;

    cts_expect("IFACE-18", "undefined-flags", (flags & ~known_flags()) == 0,
               "cap.flags has the undefined bits 0x%jx",
               (uintmax_t)(flags & ~known_flags()));
    cts_expect("IFACE-18", "undefined-events",
               attr->cap.event_flags < (UCT_IFACE_FLAG_EVENT_ASYNC_CB << 1),
               "event_flags 0x%jx has undefined bits",
               (uintmax_t)attr->cap.event_flags);
    cts_expect("IFACE-18", "undefined-atomics",
               atomics < CTS_BIT(UCT_ATOMIC_OP_LAST),
               "the atomic flags 0x%jx have undefined bits",
               (uintmax_t)atomics);
    cts_expect("IFACE-08", "no-connect-mode",
               flags & (UCT_IFACE_FLAG_CONNECT_TO_IFACE |
                        UCT_IFACE_FLAG_CONNECT_TO_EP |
                        UCT_IFACE_FLAG_CONNECT_TO_SOCKADDR),
               "no way to connect is advertised");
    cts_expect("IFACE-08", "no-callback-mode",
               (cts_op_first(attr, CTS_EACH_AM_FORM) == CTS_OP_NONE) ||
                       (flags &
                        (UCT_IFACE_FLAG_CB_SYNC | UCT_IFACE_FLAG_CB_ASYNC)),
               "active messages come without CB_SYNC or CB_ASYNC");
#ifdef UCT_IFACE_FLAG_INTER_NODE
    cts_expect("IFACE-14", "false-inter-node",
               !(flags & UCT_IFACE_FLAG_INTER_NODE) ||
                       (!entity->resource->in_process &&
                        (entity->resource->device_type != UCT_DEVICE_TYPE_SHM)),
               "a transport within one host claims INTER_NODE");
#endif
}

static void check_limits(const uct_iface_attr_t *attr)
{
    const size_t aligns[]  = {[CTS_AM]  = attr->cap.am.opt_zcopy_align,
                              [CTS_PUT] = attr->cap.put.opt_zcopy_align,
                              [CTS_GET] = attr->cap.get.opt_zcopy_align};
    const size_t entries[] = {[CTS_AM]  = attr->cap.am.max_iov,
                              [CTS_PUT] = attr->cap.put.max_iov,
                              [CTS_GET] = attr->cap.get.max_iov};

    for (cts_op_t op = CTS_AM_SHORT; op <= CTS_GET_ZCOPY; ++op) {
        const cts_op_info_t *info = cts_op_info(op);
        cts_limits_t limits       = cts_op_limits(attr, op);

        if (!cts_op_supported(attr, op)) {
            continue;
        }
        cts_context("%s", info->name);
        cts_context_fact("op", "%s", info->name);
        cts_expect("IFACE-06", "no-header-room",
                   (op != CTS_AM_SHORT) || (limits.max >= sizeof(uint64_t)),
                   "the maximum, %zu, has no room for the header", limits.max);
        cts_expect("IFACE-06", "header-over-limit",
                   (op != CTS_AM_ZCOPY) || (attr->cap.am.max_hdr <= limits.max),
                   "max_hdr is %zu, more than max_zcopy", attr->cap.am.max_hdr);
        cts_expect("IFACE-05", "empty-range",
                   ((limits.max > 0) || (info->op_type != CTS_AM)) &&
                           (limits.min <= limits.max),
                   "the lengths go from %zu to %s", limits.min,
                   cts_fact("max", "%zu", limits.max));
        if (info->form == CTS_FORM_ZCOPY) {
            cts_expect("IFACE-05", "no-iov", entries[info->op_type] > 0,
                       "max_iov is 0");
            cts_expect("IFACE-07", "bad-alignment",
                       __builtin_popcountll(aligns[info->op_type]) == 1,
                       "opt_zcopy_align is %zu", aligns[info->op_type]);
        }
    }
    cts_context_clear();
}

#define EXPECT_COST(_field) \
    cts_expect("IFACE-09", "bad-estimate", \
               isfinite(attr->_field) && (attr->_field >= 0), \
               #_field " is %g", attr->_field)

static void check_costs(const uct_iface_attr_t *attr)
{
    EXPECT_COST(overhead);
    EXPECT_COST(latency.c);
    EXPECT_COST(latency.m);
    EXPECT_COST(bandwidth.dedicated);
    EXPECT_COST(bandwidth.shared);
    cts_expect("IFACE-09", "no-bandwidth",
               attr->bandwidth.dedicated + attr->bandwidth.shared > 0,
               "there is no bandwidth");
    cts_expect("IFACE-10", "no-endpoints", attr->max_num_eps >= 1,
               "max_num_eps is 0");
    cts_expect("IFACE-10", "bad-paths",
               (attr->dev_num_paths >= 1) && (attr->dev_num_paths <= UINT8_MAX),
               "dev_num_paths is %u", attr->dev_num_paths);
}

#define EXPECT_SAME(_rule, _field) \
    cts_expect(_rule, "query-differs", \
               memcmp(&attr->_field, &entity->attr._field, \
                      sizeof(attr->_field)) == 0, \
               #_field " differs between two queries")

/* The entity's query went into zeros, so a field left unwritten differs too. */
static void check_repeatable(cts_entity_t *entity)
{
    cts_buffer_t *output = cts_guarded_alloc(entity, sizeof(uct_iface_attr_t));
    const uct_iface_attr_t *attr = output->data;

    cts_check_ok("IFACE-04", uct_iface_query(entity->iface, output->data));
    cts_buffer_check(output, "IFACE-04");
    /* The entity's attributes lack the operations whose slots are NULL. */
    if (entity->resource->null_slots[0] == '\0') {
        EXPECT_SAME("IFACE-04", cap.flags);
        EXPECT_SAME("IFACE-04", cap.atomic32);
        EXPECT_SAME("IFACE-04", cap.atomic64);
    }
    EXPECT_SAME("IFACE-04", cap.event_flags);
    EXPECT_SAME("IFACE-04", cap.am);
    EXPECT_SAME("IFACE-04", cap.put);
    EXPECT_SAME("IFACE-04", cap.get);
    EXPECT_SAME("IFACE-04", cap.tag);
    EXPECT_SAME("IFACE-04", device_addr_len);
    EXPECT_SAME("IFACE-04", iface_addr_len);
    EXPECT_SAME("IFACE-04", ep_addr_len);
    EXPECT_SAME("IFACE-04", max_num_eps);
    EXPECT_SAME("IFACE-04", dev_num_paths);
    EXPECT_SAME("IFACE-09", priority);
    cts_buffer_free(output);
}

static void attributes(cts_t *t)
{
    cts_entity_t *entity = cts_entity(t);

    check_flags(entity);
    check_limits(&entity->attr);
    check_costs(&entity->attr);
    check_repeatable(entity);
}

CTS_CASE(attributes,
         .about = "An iface's attributes are complete and consistent.",
         .rules = "IFACE-04 IFACE-05 IFACE-06 IFACE-07 IFACE-08 IFACE-09 "
                  "IFACE-10 IFACE-14 IFACE-18",
         .setup = CTS_SETUP_IFACE, .ranks = 1, .each = CTS_EACH_SIZE_VARIANT);

static void attributes_in_use(cts_t *t)
{
    cts_pair_t pair = cts_pair_open(t, cts_entity(t));

    cts_pair_check(&pair, CTS_EACH_OP);
    check_repeatable(cts_entity(t));
}

CTS_CASE(attributes_in_use,
         .about = "Each advertised operation works, and using them changes no "
                  "attribute.",
         .rules = "IFACE-04", .setup = CTS_SETUP_IFACE, .ranks = 1);

static void unaligned(cts_t *t)
{
    cts_pair_t pair = cts_pair_open(t, cts_entity(t));

    for (size_t i = 0; i < 4; ++i) {
        cts_buffer_params_t params = {.length    = 1021 + (i * 4096),
                                      .alignment = CTS_EXACTLY(1 + (2 * i))};
        cts_buffer_t *local        = cts_buffer_create(cts_entity(t), &params),
                     *remote;

        params.remote    = true;
        params.alignment = CTS_EXACTLY(63 - (2 * i));
        remote           = cts_buffer_create(cts_entity(t), &params);
        cts_context("length %zu", params.length);
        cts_pair_check_memory(&pair, local, remote);
        cts_buffer_check(local, "IFACE-07");
        cts_buffer_check(remote, "IFACE-07");
    }
}

CTS_NEED("host-memory", "takes no host memory",
         !cts_resource_is_gpu(resource) ||
                 (resource->md_attr.cap.reg_mem_types &
                  CTS_BIT(UCS_MEMORY_TYPE_HOST)));

CTS_CASE(
        unaligned,
        .about = "Zero-copy works on buffers that follow no hint of alignment.",
        .rules = "IFACE-07", .needs.also = "host-memory",
        .setup = CTS_SETUP_IFACE, .ranks = 1,
        .needs.any_op = CTS_BIT(CTS_PUT_ZCOPY) | CTS_BIT(CTS_GET_ZCOPY));

static void slots(cts_t *t)
{
    const char *names = cts_resource(t)->null_slots;

    cts_check("IFACE-21", "null-slot", names[0] == '\0',
              "the iface advertises an operation whose slot is NULL: %s",
              cts_fact("slot", "%s", names));
}

CTS_CASE(slots, .about = "Each advertised operation has a function.",
         .rules = "IFACE-21", .setup = CTS_SETUP_IFACE, .ranks = 1);
