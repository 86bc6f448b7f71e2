/* Faults in uct_iface_is_reachable_v2(). The first needs no uct_v2.h. */
#include "fault.h"

#if FAULT_SINCE(1, 15) && defined(FAULT_V2_OR_UCP)

/* UCX answers the v1 call from the same slot. */
static __thread bool is_in_v1;

static int ask_v1(uct_iface_h iface, const uct_device_addr_t *device,
                  const uct_iface_addr_t *address)
{
    int answer;

    is_in_v1 = true;
    answer   = next.iface_is_reachable(iface, device, address);
    is_in_v1 = false;
    return answer;
}

static int deny_v2(uct_iface_h iface,
                   const uct_iface_is_reachable_params_t *params)
{
    return is_in_v1 && next.iface_is_reachable_v2(iface, params);
}

FAULT(unreachable_only_by_v2, .rule = FAULT_V2_OR_UCP("V2-05", "UCP-02"),
      .on    = "posix",
      .about = "Each peer is reachable by the v1 call, and none by v2.",
      .hooks = {.iface_is_reachable    = ask_v1,
                .iface_is_reachable_v2 = deny_v2});

#endif

#if FAULT_V2_SINCE(1, 15)

#define GIVES(_field) \
    (params->field_mask & UCT_IFACE_IS_REACHABLE_FIELD_##_field)

/* A fault that runs a statement on `params` and `answer` after each call. */
#define FAULT_REACHABLE(_name, _condition, _statement, ...) \
    static int _name##_hook(uct_iface_h iface, \
                            const uct_iface_is_reachable_params_t *params) \
    { \
        int answer = next.iface_is_reachable_v2(iface, params); \
\
        if (_condition) { \
            _statement; \
        } \
        return answer; \
    } \
    FAULT(_name, .hooks.iface_is_reachable_v2 = _name##_hook, __VA_ARGS__)

FAULT_REACHABLE(
        reachability_reads_past_address, GIVES(SCOPE),
        (void)((const volatile char *)params
                       ->iface_addr)[fault_iface(iface)->attr.iface_addr_len],
        .rule = "V2-05", .on = "self",
        .about = "With a scope, one byte after the iface address is "
                 "read.");

FAULT_REACHABLE(device_scope_is_empty,
                GIVES(SCOPE) &&
                        (params->scope == UCT_IFACE_REACHABILITY_SCOPE_DEVICE),
                answer = 0, .rule = "V2-06", .on = "posix",
                .about = "No peer is reachable in the device scope.");

FAULT_REACHABLE(info_string_overruns, GIVES(INFO_STRING) && !answer,
                params->info_string[params->info_string_length] = '\0',
                .rule = "V2-07", .on = "self",
                .about = "The info string is terminated after its buffer.");

FAULT_REACHABLE(info_string_is_unterminated, GIVES(INFO_STRING) && !answer,
                strncpy(params->info_string, "another process",
                        params->info_string_length),
                .rule = "V2-07", .on = "self",
                .about = "An info string that is cut short is not terminated.");

FAULT_REACHABLE(info_string_is_empty, GIVES(INFO_STRING),
                params->info_string[0] = '\0', .rule = "V2-08", .on = "self",
                .about = "The info string gives no reason.");

#endif

#if FAULT_V2_SINCE(1, 18)
FAULT_REACHABLE(unreachable_with_lengths, GIVES(IFACE_ADDR_LENGTH), answer = 0,
                .rule = "V2-05", .on = "posix",
                .about = "No peer is reachable if its address has a length.");
#endif
