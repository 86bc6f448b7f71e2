#include "meter.h"

#include <dlfcn.h>
#include <string.h>

static CTS_PER_JOB const char *metered_tl;
static CTS_PER_JOB _Atomic uint64_t bytes;

/* The ifaces of one transport share these. */
static CTS_PER_JOB uct_iface_ops_t real;

static ucs_status_t count(ucs_status_t status, size_t length)
{
    if (!UCS_STATUS_IS_ERR(status)) {
        bytes += length;
    }
    return status;
}

static size_t length_of(const uct_iov_t *iov, size_t iovcnt)
{
    size_t length = 0;

    for (size_t i = 0; i < iovcnt; ++i) {
        length += iov[i].length * iov[i].count;
    }
    return length;
}

static ucs_status_t am_short(uct_ep_h ep, uint8_t id, uint64_t header,
                             const void *payload, unsigned length)
{
    return count(real.ep_am_short(ep, id, header, payload, length), length);
}

static ssize_t am_bcopy(uct_ep_h ep, uint8_t id, uct_pack_callback_t pack,
                        void *arg, unsigned flags)
{
    ssize_t length = real.ep_am_bcopy(ep, id, pack, arg, flags);

    bytes += CTS_MAX(length, 0);
    return length;
}

static ucs_status_t am_zcopy(uct_ep_h ep, uint8_t id, const void *header,
                             unsigned header_length, const uct_iov_t *iov,
                             size_t iovcnt, unsigned flags,
                             uct_completion_t *completion)
{
    return count(real.ep_am_zcopy(ep, id, header, header_length, iov, iovcnt,
                                  flags, completion),
                 length_of(iov, iovcnt));
}

static ucs_status_t put_short(uct_ep_h ep, const void *buffer, unsigned length,
                              uint64_t address, uct_rkey_t rkey)
{
    return count(real.ep_put_short(ep, buffer, length, address, rkey), length);
}

static ssize_t put_bcopy(uct_ep_h ep, uct_pack_callback_t pack, void *arg,
                         uint64_t address, uct_rkey_t rkey)
{
    ssize_t length = real.ep_put_bcopy(ep, pack, arg, address, rkey);

    bytes += CTS_MAX(length, 0);
    return length;
}

static ucs_status_t put_zcopy(uct_ep_h ep, const uct_iov_t *iov, size_t iovcnt,
                              uint64_t address, uct_rkey_t rkey,
                              uct_completion_t *completion)
{
    return count(real.ep_put_zcopy(ep, iov, iovcnt, address, rkey, completion),
                 length_of(iov, iovcnt));
}

static ucs_status_t get_short(uct_ep_h ep, void *buffer, unsigned length,
                              uint64_t address, uct_rkey_t rkey)
{
    return count(real.ep_get_short(ep, buffer, length, address, rkey), length);
}

static ucs_status_t get_bcopy(uct_ep_h ep, uct_unpack_callback_t unpack,
                              void *arg, size_t length, uint64_t address,
                              uct_rkey_t rkey, uct_completion_t *completion)
{
    return count(real.ep_get_bcopy(ep, unpack, arg, length, address, rkey,
                                   completion),
                 length);
}

static ucs_status_t get_zcopy(uct_ep_h ep, const uct_iov_t *iov, size_t iovcnt,
                              uint64_t address, uct_rkey_t rkey,
                              uct_completion_t *completion)
{
    return count(real.ep_get_zcopy(ep, iov, iovcnt, address, rkey, completion),
                 length_of(iov, iovcnt));
}

/* UCP does not hand out its ifaces. But the dynamic linker takes this
 * definition before libuct's, so each call in the process comes here first. */
ucs_status_t uct_iface_open(uct_md_h md, uct_worker_h worker,
                            const uct_iface_params_t *params,
                            const uct_iface_config_t *config,
                            uct_iface_h *iface)
{
    __typeof__(uct_iface_open) *open = dlsym(RTLD_NEXT, __func__);
    ucs_status_t status              = open(md, worker, params, config, iface);

    if ((status == UCS_OK) && (metered_tl != NULL) &&
        (params->open_mode == UCT_IFACE_OPEN_MODE_DEVICE) &&
        (strcmp(params->mode.device.tl_name, metered_tl) == 0)) {
        uct_iface_ops_t *ops = &(*iface)->ops;

        real              = *ops;
        ops->ep_am_short  = am_short;
        ops->ep_am_bcopy  = am_bcopy;
        ops->ep_am_zcopy  = am_zcopy;
        ops->ep_put_short = put_short;
        ops->ep_put_bcopy = put_bcopy;
        ops->ep_put_zcopy = put_zcopy;
        ops->ep_get_short = get_short;
        ops->ep_get_bcopy = get_bcopy;
        ops->ep_get_zcopy = get_zcopy;
    }
    return status;
}

void meter_start(const char *tl)
{
    metered_tl = tl;
}

uint64_t meter_bytes(void)
{
    return bytes;
}
