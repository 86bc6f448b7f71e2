/* The ways to make an endpoint. */
#include <uct-cts/endpoint.h>
#include <uct-cts/pair.h>
#include <uct-cts/process.h>

#include <string.h>

static void one_sided(cts_t *t)
{
    cts_pair_t pair = cts_pair_prepare(t, cts_entity(t), 0, cts_ranks(t) - 1);
    cts_address_t address;

    cts_address_get(cts_entity(t), NULL, &address);
    cts_bcast(t, CTS_TARGET, &address, sizeof(address));
    if (pair.sends) {
        pair.ep = cts_ep_open(cts_entity(t), &address);
    }
    cts_barrier_idle(t);
    cts_ping(&pair, 0);
    cts_pair_check(&pair, CTS_EACH_OP);
}

CTS_CASE(one_sided,
         .about = "An endpoint to an iface needs no call of the peer's but "
                  "progress.",
         .rules = "EP-01", .setup = CTS_SETUP_IFACE,
         .each        = CTS_EACH_SETUP_VARIANT,
         .needs.iface = UCT_IFACE_FLAG_CONNECT_TO_IFACE);

static void pair_up(cts_t *t)
{
    cts_pair_t forth = cts_pair_prepare(t, cts_entity(t), 0, 1);
    cts_pair_t back  = cts_pair_prepare(t, cts_entity(t), 1, 0);
    cts_address_t address;

    /* Each side is first, once with a peer that progresses and once without. */
    for (unsigned round = 0; round < 4; ++round) {
        cts_context("rank %u first, the other %s", round % 2,
                    (round < 2) ? "progressing" : "idle");
        forth.ep = back.ep = cts_ep_open(cts_entity(t), NULL);
        cts_address_get(cts_entity(t), forth.ep, &address);
        cts_oob_send(t, cts_peer(t), &address, sizeof(address));
        cts_oob_recv(t, cts_peer(t), &address, sizeof(address));
        for (unsigned turn = 0; turn < 2; ++turn) {
            if (cts_rank(t) == (round + turn) % 2) {
                cts_ep_connect_to_ep(forth.ep, &address);
            }
            if (round < 2) {
                cts_progress_for(0.0005);
            }
            cts_barrier_idle(t);
        }
        cts_ping(&back, round);
        cts_ping(&forth, round);
    }
    cts_pair_check(&forth, CTS_EACH_OP);
    cts_pair_check(&back, CTS_EACH_OP);
}

CTS_CASE(pair_up,
         .about = "Two endpoints connect in either order, and carry traffic "
                  "both ways.",
         .rules = "EP-02", .setup = CTS_SETUP_IFACE, .flags = CTS_NEEDS_PEER,
         .each        = CTS_EACH_SETUP_VARIANT,
         .needs.iface = UCT_IFACE_FLAG_CONNECT_TO_EP);

static cts_buffer_t *copy_to_guarded_buffer(cts_t *t, const void *bytes,
                                            size_t length, uint64_t seed)
{
    cts_buffer_t *buffer = cts_buffer_create(
            cts_entity(t),
            &(cts_buffer_params_t){.length = length, .seed = seed});

    memcpy(buffer->data, bytes, length);
    return buffer;
}

/* Connects with copies of the addresses that have exactly their lengths, and
 * frees those right after the call. */
static void connect_with_params(cts_pair_t *pair, uct_ep_params_t *params,
                                uint64_t seed)
{
    const uct_iface_attr_t *attr = &pair->entity->attr;
    bool to_ep                   = cts_instance(pair->t)->mode == CTS_TO_EP;
    cts_buffer_t *device, *other;
    cts_address_t address;

    params->field_mask |= UCT_EP_PARAM_FIELD_IFACE;
    params->iface = pair->entity->iface;
    pair->ep      = NULL;
    if (to_ep) {
        cts_check_ok(NULL, uct_ep_create(params, &pair->ep));
    }
    cts_address_get(pair->entity, pair->ep, &address);
    cts_oob_send(pair->t, pair->peer, &address, sizeof(address));
    cts_oob_recv(pair->t, pair->peer, &address, sizeof(address));
    device = copy_to_guarded_buffer(pair->t, address.device,
                                    attr->device_addr_len, seed);
    other  = to_ep ? copy_to_guarded_buffer(pair->t, address.ep,
                                            attr->ep_addr_len, ~seed) :
                     copy_to_guarded_buffer(pair->t, address.iface,
                                            attr->iface_addr_len, ~seed);
    if (to_ep) {
        cts_check_ok(NULL,
                     uct_ep_connect_to_ep(pair->ep, device->data, other->data));
    } else if (pair->sends) {
        params->field_mask |=
                UCT_EP_PARAM_FIELD_DEV_ADDR | UCT_EP_PARAM_FIELD_IFACE_ADDR;
        params->dev_addr   = device->data;
        params->iface_addr = other->data;
        cts_check_ok(NULL, uct_ep_create(params, &pair->ep));
    }
    if (pair->ep != NULL) {
        cts_ep_adopt(pair->entity, pair->ep);
    }
    cts_check("EP-04", "address-changed",
              (memcmp(device->data, address.device, device->length) == 0) &&
                      (memcmp(other->data, to_ep ? address.ep : address.iface,
                              other->length) == 0),
              "connecting changed the caller's addresses");
    cts_buffer_free(device);
    cts_buffer_free(other);
    memset(params, CTS_POISON, sizeof(*params));
}

static void plain_addresses(cts_t *t)
{
    cts_pair_t pair = cts_pair_prepare(t, cts_entity(t), 0, cts_ranks(t) - 1);
    uct_ep_params_t params;

    memset(&params, CTS_POISON, sizeof(params));
    for (uint64_t i = 0; i < 12; ++i) {
        params.field_mask = 0;
        connect_with_params(&pair, &params, cts_seed(t) + i);
        cts_ping(&pair, i);
    }
}

CTS_CASE(plain_addresses,
         .about = "Addresses keep to their lengths, work at any alignment, and "
                  "are not needed after the call.",
         .rules = "EP-04 EP-03", .setup = CTS_SETUP_IFACE,
         .flags = CTS_CONNECTS, .each = CTS_EACH_SETUP_VARIANT);

static void each_path(cts_t *t)
{
    const uct_iface_attr_t *attr = &cts_entity(t)->attr;
    cts_pair_t pair = cts_pair_prepare(t, cts_entity(t), 0, cts_ranks(t) - 1);

    for (unsigned index = 0; index < attr->dev_num_paths; ++index) {
        uct_ep_params_t params = {.field_mask = UCT_EP_PARAM_FIELD_PATH_INDEX |
                                                UCT_EP_PARAM_FIELD_USER_DATA,
                                  .path_index = index,
                                  .user_data  = &pair};

#if UCT_API >= UCT_VERSION(1, 18)
        if (cts_instance(t)->mode == CTS_TO_IFACE) {
            params.field_mask |= UCT_EP_PARAM_FIELD_DEV_ADDR_LENGTH |
                                 UCT_EP_PARAM_FIELD_IFACE_ADDR_LENGTH;
            params.dev_addr_length   = attr->device_addr_len;
            params.iface_addr_length = attr->iface_addr_len;
        }
#endif
        cts_context("path_index %u", index);
        connect_with_params(&pair, &params, cts_seed(t));
        cts_ping(&pair, index);
        cts_pair_check(&pair, CTS_EACH_OP);
    }
}

CTS_CASE(each_path,
         .about = "Each path gives a working endpoint, also with the optional "
                  "parameters given.",
         .rules = "EP-08", .setup = CTS_SETUP_IFACE, .flags = CTS_CONNECTS);

/* Creates an endpoint that is not connected yet, and gets its address. */
static uct_ep_h create_unconnected(cts_entity_t *entity, cts_address_t *address)
{
    uct_ep_h ep = cts_ep_open(entity, NULL);

    cts_address_get(entity, ep, address);
    return ep;
}

static void to_itself(cts_t *t)
{
    cts_entity_t *entity = cts_entity(t);
    /* The only rank both sends and receives. */
    cts_pair_t pair = cts_pair_prepare(t, entity, 0, 0);
    cts_address_t own, other;
    uct_ep_h second;

    /* One endpoint, connected to its own iface or to its own address. */
    if (cts_instance(t)->mode == CTS_TO_IFACE) {
        cts_address_get(entity, NULL, &own);
        cts_check("IFACE-13", "unreachable",
                  !cts_resource(t)->in_process || cts_may_reach(entity, &own),
                  "uct_iface_is_reachable calls its own iface unreachable");
        pair.ep = cts_ep_open(entity, &own);
    } else {
        pair.ep = create_unconnected(entity, &own);
        cts_ep_connect_to_ep(pair.ep, &own);
    }
    cts_ping(&pair, 0);
    cts_pair_check(&pair, CTS_EACH_OP);
    if (cts_instance(t)->mode == CTS_TO_IFACE) {
        return;
    }

    cts_context("two endpoints of one iface");
    pair.ep = create_unconnected(entity, &own);
    second  = create_unconnected(entity, &other);
    cts_ep_connect_to_ep(pair.ep, &other);
    cts_ep_connect_to_ep(second, &own);
    cts_pair_check(&pair, CTS_EACH_OP);
    pair.ep = second;
    cts_pair_check(&pair, CTS_EACH_OP);
}

CTS_CASE(to_itself,
         .about = "An endpoint that is connected to its own iface, to itself "
                  "or to another endpoint of its iface carries each operation.",
         .rules = "EP-05", .setup = CTS_SETUP_IFACE, .ranks = 1,
         .flags = CTS_CONNECTS, .each = CTS_EACH_SETUP_VARIANT);

static void send_at_once(cts_t *t)
{
    static const cts_op_t ops[] = {
            CTS_AM_SHORT,  CTS_AM_SHORT_IOV, CTS_AM_BCOPY, CTS_AM_ZCOPY,
            CTS_PUT_SHORT, CTS_PUT_BCOPY,    CTS_PUT_ZCOPY};
    cts_pair_t pair = cts_pair_prepare(t, cts_entity(t), 0, cts_ranks(t) - 1);

    for (size_t i = 0; i < CTS_COUNT(ops); ++i) {
        uint64_t first = i * 16, end = first + 16, accepted = first;

        if (cts_usable_ops(t, CTS_BIT(ops[i])) == 0) {
            continue;
        }
        cts_context("%s", cts_op_info(ops[i])->name);
        pair.op = ops[i];
        cts_pair_connect(&pair);

        /* Half before any progress, and half while the connection forms. */
        while (pair.sends && (accepted < first + 8) &&
               cts_ping_try_send(&pair, accepted)) {
            ++accepted;
        }
        cts_barrier_idle(t);
        while (pair.sends && (accepted < end)) {
            cts_ping_send(&pair, accepted++);
        }
        if (pair.sends) {
            cts_ep_flush(pair.ep);
        }
        for (uint64_t number = first; pair.receives && (number < end);
             ++number) {
            cts_ping_recv(&pair, number);
        }
        cts_barrier(t);
    }
}

CTS_CASE(send_at_once,
         .about = "What a new endpoint accepts before it is connected arrives, "
                  "once.",
         .rules = "EP-06", .setup = CTS_SETUP_IFACE, .flags = CTS_CONNECTS,
         .each = CTS_EACH_SETUP_VARIANT);
