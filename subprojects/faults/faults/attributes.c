/* Faults in what ifaces and memory domains say of themselves. */
#include "fault.h"

#include <math.h>

/* A fault that runs a statement on `attr` after each query. */
#define FAULT_ATTRIBUTE(_query, _handle_type, _attr_type, _name, _statement, \
                        ...) \
    static ucs_status_t _name##_query(_handle_type handle, \
                                      __typeof__(_attr_type) *attr) \
    { \
        ucs_status_t status = next._query(handle, attr); \
\
        _statement; \
        return status; \
    } \
    FAULT(_name, .hooks._query = _name##_query, __VA_ARGS__)

#define FAULT_IFACE(...) \
    FAULT_ATTRIBUTE(iface_query, uct_iface_h, uct_iface_attr_t, __VA_ARGS__)
#define FAULT_DOMAIN(...) \
    FAULT_ATTRIBUTE(md_query, uct_md_h, uct_md_attr_t, __VA_ARGS__)

FAULT_IFACE(limit_shrinks_with_each_query,
            attr->cap.am.max_bcopy -= FAULT_COUNT(), .rule = "IFACE-04",
            .on = "self", .about = "Each query gives a smaller am.max_bcopy.");

FAULT_IFACE(zcopy_takes_no_entry, attr->cap.get.max_iov = 0, .rule = "IFACE-05",
            .on = "cma", .about = "get.max_iov is 0, with GET_ZCOPY set.");

FAULT_IFACE(header_exceeds_message,
            attr->cap.am.max_hdr = attr->cap.am.max_zcopy + 1,
            .rule = "IFACE-06", .on = "tcp",
            .about = "am.max_hdr is more than am.max_zcopy.");

FAULT_IFACE(alignment_hint_is_odd, attr->cap.put.opt_zcopy_align = 48,
            .rule = "IFACE-07", .on = "cma",
            .about = "put.opt_zcopy_align is 48.");

FAULT_IFACE(
        no_way_to_call_back, attr->cap.flags &= ~UCT_IFACE_FLAG_CB_SYNC,
        .rule = "IFACE-08", .on = "posix",
        .about = "An iface with active messages has neither callback flag.");

FAULT_IFACE(latency_is_not_a_number, attr->latency.m = NAN, .rule = "IFACE-09",
            .on = "self", .about = "The latency's growth is not a number.");

FAULT_IFACE(no_paths, attr->dev_num_paths = 0, .rule = "IFACE-10", .on = "self",
            .about = "dev_num_paths is 0.");

FAULT_IFACE(address_length_is_short, --attr->iface_addr_len, .rule = "IFACE-11",
            .on = "self", .cases = "iface/addresses",
            .about = "iface_addr_len is one byte less than is written.");

FAULT_IFACE(address_is_too_long_for_ucp, attr->iface_addr_len = 300,
            .rule = "IFACE-20", .on = "posix",
            .about = "iface_addr_len is 300.");

FAULT_IFACE(ucp_cannot_pack_address, attr->iface_addr_len = 300,
            .rule = "UCP-01", .on = "posix", .about = "iface_addr_len is 300.");

FAULT_IFACE(bcopy_is_too_small_for_ucp, attr->cap.am.max_bcopy = 48,
            .rule = "UCP-02", .on = "posix", .cases = "ucp/by_address",
            .about = "am.max_bcopy is 48.");

FAULT_IFACE(ucp_passes_over_copies, attr->cap.flags &= ~UCT_IFACE_FLAG_PENDING,
            .rule = "UCP-02", .on = "cma",
            .about = "The iface lacks PENDING, so UCP takes another.");

FAULT_IFACE(duplicates_reach_ucp, attr->cap.flags |= UCT_IFACE_FLAG_AM_DUP,
            .rule = "UCP-12", .on = "posix",
            .about = "The iface reports AM_DUP.");

FAULT_IFACE(undefined_event_flag, attr->cap.event_flags |= UCS_BIT(40),
            .rule = "IFACE-18", .on = "self",
            .about = "An undefined event flag is set.");

FAULT_DOMAIN(domain_has_another_name, strcpy(attr->component_name, "other"),
             .rule = "MD-01", .on = "self",
             .about = "A memory domain names another component.");

FAULT_DOMAIN(undefined_memory_type,
             attr->cap.reg_mem_types |= UCS_BIT(UCS_MEMORY_TYPE_LAST + 1),
             .rule = "MD-02", .on = "self",
             .about = "An undefined type of memory can be registered.");

FAULT_DOMAIN(nothing_can_be_allocated, attr->cap.max_alloc = 0, .rule = "MD-03",
             .on = "posix", .about = "max_alloc is 0, with ALLOC set.");

FAULT_DOMAIN(registration_pays, attr->reg_cost.c = -1e-9, .rule = "MD-04",
             .on = "self", .about = "Registration has a negative cost.");
