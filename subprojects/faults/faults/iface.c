/* Faults in opening ifaces, and in their addresses. */
#include "fault.h"

#include <fcntl.h>

static ucs_status_t read_unmasked(uct_md_h md, uct_worker_h worker,
                                  const uct_iface_params_t *params,
                                  const uct_iface_config_t *config,
                                  uct_iface_h *iface)
{
    uct_iface_params_t changed = *params;

    /* posix would fill all of /dev/shm before it gave this answer. */
    if (params->rx_headroom > UINT32_MAX) {
        return UCS_ERR_NO_MEMORY;
    }
    changed.field_mask |= UCT_IFACE_PARAM_FIELD_RX_HEADROOM;
    return next.iface_open(md, worker, &changed, config, iface);
}

FAULT(headroom_is_read_without_its_bit, .rule = "IFACE-01", .on = "posix",
      .about            = "rx_headroom is read though the mask leaves it out.",
      .hooks.iface_open = read_unmasked);

static ucs_status_t open_any(uct_md_h md, uct_worker_h worker,
                             const uct_iface_params_t *params,
                             const uct_iface_config_t *config,
                             uct_iface_h *iface)
{
    uct_iface_params_t changed = *params;

    changed.mode.device.tl_name = "self";
    return next.iface_open(md, worker, &changed, config, iface);
}

/* A list of transports leaves UCT_FAULT_TL unset, which unknown names need. */
FAULT(any_transport_opens, .rule = "IFACE-02", .on = "self,self",
      .about            = "An unknown transport opens as a known one.",
      .hooks.iface_open = open_any);

static void leak_on_close(uct_iface_h iface)
{
    if (FAULT_EVERY(3)) {
        (void)open("/dev/null", O_RDONLY | O_CLOEXEC);
    }
    next.iface_close(iface);
}

FAULT(third_iface_leaks_a_descriptor, .rule = "IFACE-03", .on = "self",
      .about             = "One iface in three leaks a file descriptor.",
      .hooks.iface_close = leak_on_close);

static ucs_status_t lengthen_device(uct_iface_h iface, uct_iface_attr_t *attr)
{
    ucs_status_t status = next.iface_query(iface, attr);

    attr->device_addr_len += sizeof(uintptr_t);
    return status;
}

static ucs_status_t append_handle(uct_iface_h iface, uct_device_addr_t *address)
{
    uintptr_t handle = (uintptr_t)iface;

    memcpy((char *)address + fault_iface(iface)->attr.device_addr_len, &handle,
           sizeof(handle));
    return next.iface_get_device_address(iface, address);
}

FAULT(device_address_names_the_iface, .rule = "IFACE-12", .on = "posix",
      .about = "The device address differs from iface to iface.",
      .hooks = {.iface_query              = lengthen_device,
                .iface_get_device_address = append_handle});

static int reach_only_others(uct_iface_h iface, const uct_device_addr_t *device,
                             const uct_iface_addr_t *address)
{
    size_t length = fault_iface(iface)->attr.iface_addr_len;
    void *own     = alloca(length);

    next.iface_get_address(iface, own);
    return (memcmp(own, address, length) != 0) &&
           next.iface_is_reachable(iface, device, address);
}

FAULT(iface_cannot_reach_itself, .rule = "IFACE-13", .on = "posix",
      .about                    = "An iface calls its own address unreachable.",
      .hooks.iface_is_reachable = reach_only_others);

static int reach_all(uct_iface_h iface, const uct_device_addr_t *device,
                     const uct_iface_addr_t *address)
{
    return 1;
}

FAULT(other_ipc_namespace_is_reachable, .rule = "HOST-01", .on = "sysv",
      .cases = "boundary/namespaces/ipc",
      .about = "A peer in another IPC namespace is called reachable.",
      .hooks.iface_is_reachable = reach_all);

FAULT(other_ip_version_is_reachable, .rule = "HOST-02", .on = "tcp",
      .cases = "network/each_device/mixed_versions",
      .about = "An IPv4 device calls an IPv6 device reachable.",
      .hooks.iface_is_reachable = reach_all);

FAULT(loop_back_reaches_everyone, .rule = "IFACE-14", .on = "self",
      .about = "A loop-back iface calls each address reachable.",
      .hooks.iface_is_reachable = reach_all);

static ucs_status_t round_down(uct_iface_h iface, size_t length, unsigned flags,
                               const char *name, uct_allocated_memory_t *mem)
{
    return next.iface_mem_alloc(
            iface, (length > 4096) ? length & ~(size_t)4095 : length, flags,
            name, mem);
}

FAULT(iface_allocation_is_rounded_down, .rule = "IFACE-15", .on = "posix",
      .about = "uct_iface_mem_alloc rounds down to whole pages.",
      .hooks.iface_mem_alloc = round_down);

static ucs_status_t drop_alignment(uct_md_h md, uct_worker_h worker,
                                   const uct_iface_params_t *params,
                                   const uct_iface_config_t *config,
                                   uct_iface_h *iface)
{
    uct_iface_params_t changed = *params;

    if ((params->am_alignment & (params->am_alignment - 1)) != 0) {
        changed.field_mask &= ~(UCT_IFACE_PARAM_FIELD_AM_ALIGNMENT |
                                UCT_IFACE_PARAM_FIELD_AM_ALIGN_OFFSET);
    }
    return next.iface_open(md, worker, &changed, config, iface);
}

FAULT(bad_alignment_is_ignored, .rule = "IFACE-16", .on = "posix",
      .about            = "An alignment that is no power of two is ignored.",
      .hooks.iface_open = drop_alignment);

static ucs_status_t need_cpu_zero(uct_md_h md, uct_worker_h worker,
                                  const uct_iface_params_t *params,
                                  const uct_iface_config_t *config,
                                  uct_iface_h *iface)
{
    if ((params->field_mask & UCT_IFACE_PARAM_FIELD_CPU_MASK) &&
        !ucs_cpu_is_set(0, &params->cpu_mask)) {
        return UCS_ERR_INVALID_PARAM;
    }
    return next.iface_open(md, worker, params, config, iface);
}

FAULT(cpu_mask_must_hold_zero, .rule = "IFACE-17", .on = "self",
      .about = "An iface does not open with a CPU mask that lacks CPU 0.",
      .hooks.iface_open = need_cpu_zero);

static ucs_status_t ignore_ports(void *config, const char *name,
                                 const char *value)
{
    return next.config_modify(
            config, name, (strstr(name, "PORT_RANGE") != NULL) ? "0" : value);
}

FAULT(port_range_is_ignored, .rule = "IFACE-19", .on = "tcp",
      .about = "An iface takes any port, whatever PORT_RANGE says.",
      .hooks.config_modify = ignore_ports);

static ucs_status_t open_without_put(uct_md_h md, uct_worker_h worker,
                                     const uct_iface_params_t *params,
                                     const uct_iface_config_t *config,
                                     uct_iface_h *iface)
{
    ucs_status_t status = next.iface_open(md, worker, params, config, iface);

    if (status == UCS_OK) {
        (*iface)->ops.ep_put_short = NULL;
    }
    return status;
}

FAULT(put_short_slot_is_null, .rule = "IFACE-21", .on = "posix",
      .about            = "PUT_SHORT is advertised, and its slot is NULL.",
      .hooks.iface_open = open_without_put);

static ucs_status_t abort_in_open(uct_md_h md, uct_worker_h worker,
                                  const uct_iface_params_t *params,
                                  const uct_iface_config_t *config,
                                  uct_iface_h *iface)
{
    abort();
}

FAULT(open_aborts, .rule = "IFACE-01", .on = "posix",
      .about = "uct_iface_open aborts.", .hooks.iface_open = abort_in_open);
