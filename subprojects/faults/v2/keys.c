/* Faults in the v2 calls that pack, unpack, compare and attach to keys. */
#include "fault.h"

#if FAULT_V2_SINCE(1, 13)

static ucs_status_t pack_nothing_with_flags FAULT_PACK_PARAMETERS
{
    return (params->field_mask & UCT_MD_MKEY_PACK_FIELD_FLAGS) ?
                   UCS_OK :
                   next.md_mkey_pack_v2 FAULT_PACK_ARGUMENTS;
}

FAULT(key_with_flags_is_unwritten, .rule = "V2-19", .on = "posix",
      .about = "No key is packed if the call has flags, even of 0.",
      .hooks.md_mkey_pack_v2 = pack_nothing_with_flags);

#endif

#if FAULT_V2_SINCE(1, 16)

static ucs_status_t compare_by_nothing(uct_component_h component,
                                       uct_rkey_t first, uct_rkey_t second,
                                       const uct_rkey_compare_params_t *params,
                                       int *result)
{
    *result = 0;
    return UCS_OK;
}

FAULT(all_keys_are_equal, .rule = "V2-21", .on = "posix",
      .about              = "Any two keys compare as equal.",
      .hooks.rkey_compare = compare_by_nothing);

static ucs_status_t
compare_without_order(uct_component_h component, uct_rkey_t first,
                      uct_rkey_t second,
                      const uct_rkey_compare_params_t *params, int *result)
{
    *result = first != second;
    return UCS_OK;
}

FAULT(keys_have_no_order, .rule = "V2-21", .on = "posix",
      .about              = "Each key is greater than any other.",
      .hooks.rkey_compare = compare_without_order);

static ssize_t drop_handle(fault_op_t *op)
{
    if (op->iovcnt > 0) {
        FAULT_OWN_IOV(op)->memh = UCT_MEM_HANDLE_NULL;
    }
    return next.post(op);
}

FAULT(attached_memory_is_local, .rule = "V2-22", .on = "cma",
      .needs      = "registration",
      .about      = "A put from attached memory reads that address in its own "
                    "process.",
      .hooks.post = drop_handle);

#endif

#if FAULT_V2_SINCE(1, 19)

static ucs_status_t
refuse_unknown_device(uct_component_h component, const void *packed,
                      const uct_rkey_unpack_params_t *params,
                      uct_rkey_bundle_t *key)
{
    return ((params->field_mask & UCT_RKEY_UNPACK_FIELD_SYS_DEVICE) &&
            (params->sys_device == UCS_SYS_DEVICE_ID_UNKNOWN)) ?
                   UCS_ERR_NO_DEVICE :
                   next.rkey_unpack_v2(component, packed, params, key);
}

FAULT(unpacking_needs_a_device, .rule = "V2-20", .on = "posix",
      .about = "A key is not unpacked for an unknown system device.",
      .hooks.rkey_unpack_v2 = refuse_unknown_device);

#endif
