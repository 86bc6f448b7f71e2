/* Faults in remote keys, and in what a memory domain recognises. */
#include "fault.h"

static ucs_status_t overrun_with(uct_md_h md, uct_mem_h memh, void *packed,
                                 char byte)
{
    uct_md_attr_t attr;

    next.md_query(md, &attr);
    ((char *)packed)[attr.rkey_packed_size] = byte;
    return next.md_mkey_pack(md, memh, packed);
}

static ucs_status_t overrun_key(uct_md_h md, uct_mem_h memh, void *packed)
{
    return overrun_with(md, memh, packed, 0);
}

FAULT(packed_key_is_a_byte_longer, .rule = "MD-15", .on = "posix",
      .about              = "uct_md_mkey_pack writes one byte too many.",
      .hooks.md_mkey_pack = overrun_key);

static ucs_status_t overrun_key_like_guard(uct_md_h md, uct_mem_h memh,
                                           void *packed)
{
    return overrun_with(md, memh, packed, 0x6b);
}

FAULT(extra_key_byte_looks_like_guard, .rule = "MD-15", .on = "posix",
      .about = "uct_md_mkey_pack writes one byte too many, with the value of "
               "the suite's guards.",
      .hooks.md_mkey_pack = overrun_key_like_guard);

static ucs_status_t need_alignment(uct_component_h component,
                                   const void *packed, uct_rkey_bundle_t *key)
{
    return ((uintptr_t)packed % 2 == 1) ?
                   UCS_ERR_INVALID_PARAM :
                   next.rkey_unpack(component, packed, key);
}

FAULT(key_at_odd_address_is_refused, .rule = "MD-16", .on = "posix",
      .about             = "A packed key at an odd address cannot be unpacked.",
      .hooks.rkey_unpack = need_alignment);

static ucs_status_t align_pointer(uct_component_h component,
                                  uct_rkey_bundle_t *key, uint64_t address,
                                  void **pointer)
{
    return next.rkey_ptr(component, key, address & ~(uint64_t)1, pointer);
}

FAULT(key_pointer_is_made_even, .rule = "MD-18", .on = "posix",
      .about          = "uct_rkey_ptr rounds an odd address down.",
      .hooks.rkey_ptr = align_pointer);

FAULT_IMPOSSIBLE(
        MD_19, .rule = "MD-19",
        .about = "Each host transport with uct_rkey_ptr breaks it already.");

static ucs_status_t offer_detection(uct_md_h md, uct_md_attr_t *attr)
{
    ucs_status_t status = next.md_query(md, attr);

    attr->cap.detect_mem_types = UCS_BIT(UCS_MEMORY_TYPE_HOST);
    return status;
}

static ucs_status_t detect_as_host(uct_md_h md, const void *address,
                                   size_t length, ucs_memory_type_t *type)
{
    *type = UCS_MEMORY_TYPE_HOST;
    return UCS_OK;
}

static ucs_status_t query_short(uct_md_h md, const void *address, size_t length,
                                uct_md_mem_attr_t *attr)
{
    attr->mem_type     = UCS_MEMORY_TYPE_HOST;
    attr->sys_dev      = UCS_SYS_DEVICE_ID_UNKNOWN;
    attr->base_address = (void *)address;
    attr->alloc_length = length - 1;
    return UCS_OK;
}

FAULT(queried_range_is_a_byte_short, .rule = "MD-20", .on = "self",
      .about = "uct_md_mem_query reports one byte less than was asked about.",
      .hooks = {.md_query              = offer_detection,
                .md_detect_memory_type = detect_as_host,
                .md_mem_query          = query_short});

FAULT(null_address_is_host_memory, .rule = "MD-25", .on = "self",
      .about              = "uct_md_mem_query gives OK for a NULL address.",
      .hooks.md_mem_query = query_short);

FAULT_IMPOSSIBLE(MD_24, .rule = "MD-24",
                 .about = "UCX's common code breaks it already.");

static ucs_status_t leave_type_unset(uct_md_h md, const void *address,
                                     size_t length, ucs_memory_type_t *type)
{
    return UCS_OK;
}

FAULT(unknown_memory_gives_no_error, .rule = "MD-21", .on = "self",
      .about = "A domain that detects nothing gives OK, and no type.",
      .hooks.md_detect_memory_type = leave_type_unset);

static ucs_status_t offer_sockaddr(uct_md_h md, uct_md_attr_t *attr)
{
    ucs_status_t status = next.md_query(md, attr);

    attr->cap.flags |= UCT_MD_FLAG_SOCKADDR;
    return status;
}

static int refuse_address(uct_md_h md, const ucs_sock_addr_t *address,
                          uct_sockaddr_accessibility_t mode)
{
    return 0;
}

FAULT(local_address_is_inaccessible, .rule = "MD-22", .on = "tcp",
      .about = "A domain with SOCKADDR refuses the loopback address.",
      .hooks = {.md_query                  = offer_sockaddr,
                .md_is_sockaddr_accessible = refuse_address});
