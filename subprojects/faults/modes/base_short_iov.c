/* A new transport often takes this operation from UCX's common code. */
#include "fault.h"

#include <dlfcn.h>

static ucs_status_t open_iface(uct_md_h md, uct_worker_h worker,
                               const uct_iface_params_t *params,
                               const uct_iface_config_t *config,
                               uct_iface_h *iface)
{
    ucs_status_t status = next.iface_open(md, worker, params, config, iface);

    if (status == UCS_OK) {
        (*iface)->ops.ep_am_short_iov =
                dlsym(RTLD_DEFAULT, "uct_base_ep_am_short_iov");
    }
    return status;
}

FAULT_MODE(base_short_iov, .on = "self,posix",
           .cases = "am/* rma/adjacent* error/over_limit",
           .about = "uct_ep_am_short_iov is that of UCX's common code.",
           .hooks.iface_open = open_iface);
