/* uct_iface_is_reachable_v2(): lengths, scopes and the info string. */
#include "common.h"

#if CTS_V2_SINCE(1, 15)

#define INFO_MAX 256

/* As UCP does, this names both addresses even if one is empty. */
static uct_iface_is_reachable_params_t about(cts_t *t,
                                             const cts_address_t *peer)
{
    uct_iface_is_reachable_params_t params =
            V2_POISONED(uct_iface_is_reachable_params_t,
                        UCT_IFACE_IS_REACHABLE_FIELD_DEVICE_ADDR |
                                UCT_IFACE_IS_REACHABLE_FIELD_IFACE_ADDR);

    params.device_addr = v2_fenced_copy(t, peer->device, peer->device_length);
    params.iface_addr  = v2_fenced_copy(t, peer->iface, peer->iface_length);
    return params;
}

static bool reaches(cts_t *t, const uct_iface_is_reachable_params_t *params)
{
    return uct_iface_is_reachable_v2(cts_entity(t)->iface, params) != 0;
}

static void check_agrees(cts_t *t, const cts_address_t *peer,
                         const uct_iface_is_reachable_params_t *params)
{
    bool expected = cts_is_reachable(cts_entity(t), peer);

    cts_check("V2-05", "reachability-differs", reaches(t, params) == expected,
              "under the mask %#jx the peer is %s, unlike by "
              "uct_iface_is_reachable",
              (uintmax_t)params->field_mask,
              expected ? "unreachable" : "reachable");
}

static void check_device_scope(cts_t *t, const cts_address_t *own,
                               const cts_address_t *peer,
                               uct_iface_is_reachable_params_t params)
{
    bool is_same = (own->device_length == peer->device_length) &&
                   (memcmp(own->device, peer->device, own->device_length) == 0);

    cts_set_rule("V2-06");
    params.scope = UCT_IFACE_REACHABILITY_SCOPE_DEVICE;
    if (is_same && cts_is_reachable(cts_entity(t), peer)) {
        cts_check("V2-06", "same-device-unreachable", reaches(t, &params),
                  "a peer on the same device is outside the device scope");
    } else if (!is_same && (cts_instance(t)->hosts > 1)) {
        cts_check("V2-06", "other-device-reachable", !reaches(t, &params),
                  "a device of another host is within the device scope");
    }
}

static void check_address(cts_t *t, const cts_address_t *own,
                          const cts_address_t *peer)
{
    uct_iface_is_reachable_params_t params = about(t, peer);

    cts_set_rule("V2-05");
    check_agrees(t, peer, &params);
#if CTS_V2_SINCE(1, 18)
    params.field_mask |= UCT_IFACE_IS_REACHABLE_FIELD_DEVICE_ADDR_LENGTH |
                         UCT_IFACE_IS_REACHABLE_FIELD_IFACE_ADDR_LENGTH;
    params.device_addr_length = peer->device_length;
    params.iface_addr_length  = peer->iface_length;
    check_agrees(t, peer, &params);
#endif
    params.field_mask |= UCT_IFACE_IS_REACHABLE_FIELD_SCOPE;
    params.scope = UCT_IFACE_REACHABILITY_SCOPE_NETWORK;
    check_agrees(t, peer, &params);
    if (own->device_length > 0) {
        check_device_scope(t, own, peer, params);
    }
}

static void reachable(cts_t *t)
{
    cts_address_t own, peer;

    cts_address_get(cts_entity(t), NULL, &own);
    peer = v2_swap_address(t, own);
    cts_context("the peer's address");
    check_address(t, &own, &peer);
    cts_context("the iface's own address");
    check_address(t, &own, &own);
    cts_barrier_idle(t);
}

static void check_info(cts_t *t, const cts_address_t *peer, size_t length)
{
    uct_iface_is_reachable_params_t params = about(t, peer);
    cts_buffer_t *info = cts_guarded_alloc(cts_entity(t), length);
    bool is_reachable;

    params.field_mask |= UCT_IFACE_IS_REACHABLE_FIELD_INFO_STRING |
                         UCT_IFACE_IS_REACHABLE_FIELD_INFO_STRING_LENGTH;
    params.info_string        = memset(info->data, CTS_POISON, length);
    params.info_string_length = length;
    is_reachable              = reaches(t, &params);
    cts_buffer_check(info, "V2-07");

    /* UCP passes an empty string, so one that is left alone does no harm. */
    if (!is_reachable) {
        bool is_written = !cts_is_poison(info->data, 1);

        cts_check("V2-07", "info-unterminated",
                  !is_written || (memchr(info->data, '\0', length) != NULL),
                  "an info string of %zu bytes is not terminated", length);
        cts_expect("V2-08", "info-empty",
                   (length < INFO_MAX) ||
                           (is_written && (params.info_string[0] != '\0')),
                   "the address is unreachable, and the info string is empty");
    }
    cts_buffer_free(info);
}

/* On one host, the addresses that may be unreachable are those of another
 * process and of an iface that has been closed. */
static void info_string(cts_t *t)
{
    static const size_t lengths[] = {1, 2, 9, INFO_MAX};
    cts_entity_t *other           = cts_entity_open(cts_resource(t), NULL);
    cts_address_t own, peer, closed;

    cts_address_get(other, NULL, &closed);
    cts_entity_close(other);
    cts_address_get(cts_entity(t), NULL, &own);
    peer = v2_swap_address(t, own);
    for (size_t i = 0; i < CTS_COUNT(lengths); ++i) {
        cts_context("the peer's address");
        check_info(t, &peer, lengths[i]);
        cts_context("the address of a closed iface");
        cts_log_allow();
        check_info(t, &closed, lengths[i]);
        cts_log_forbid();
    }
    cts_barrier_idle(t);
}

#else
V2_LEFT_OUT(reachable);
V2_LEFT_OUT(info_string);
#endif

CTS_CASE(reachable,
         .about = "Lengths and the network scope change no answer, and the "
                  "device scope tells this device from another.",
         .rules = "V2-05 V2-06", .setup = CTS_SETUP_IFACE,
         .flags      = CTS_KEEP_PROCESSES,
         .needs.also = "v2-header v2-is-reachable");

CTS_CASE(info_string,
         .about = "The reason why an address is unreachable fits a buffer of "
                  "any length.",
         .rules = "V2-07 V2-08", .setup = CTS_SETUP_IFACE,
         .flags      = CTS_KEEP_PROCESSES,
         .needs.also = "v2-header v2-is-reachable");
