#include "port.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uct-cts/process.h>

#define QUEUE_DEPTH 16

static struct ibv_context *open_device(const char *name, size_t length)
{
    struct ibv_device **devices = ibv_get_device_list(NULL);
    struct ibv_context *context = NULL;
    int error                   = ENODEV;

    for (size_t i = 0; (devices != NULL) && (devices[i] != NULL); ++i) {
        const char *own = ibv_get_device_name(devices[i]);

        if ((strlen(own) == length) && (strncmp(own, name, length) == 0)) {
            context = ibv_open_device(devices[i]);
            error   = errno;
        }
    }
    if (devices != NULL) {
        ibv_free_device_list(devices);
    }
    errno = error;
    return context;
}

bool verbs_port_open(verbs_port_t *port, const char *name)
{
    const char *colon = strchrnul(name, ':');
    int error;

    *port = (verbs_port_t){
            .number  = (*colon != '\0') ? strtol(colon + 1, NULL, 10) : 1,
            .context = open_device(name, colon - name)};
    if (port->context == NULL) {
        return false;
    }
    snprintf(port->name, sizeof(port->name), "%.*s:%u", (int)(colon - name),
             name, port->number);
    error = ibv_query_device_ex(port->context, NULL, &port->device);
    if (error == 0) {
        error = ibv_query_port(port->context, port->number, &port->attr);
    }
    if (error == 0) {
        port->pd = ibv_alloc_pd(port->context);
        error    = (port->pd == NULL) ? errno : 0;
    }
    if (error != 0) {
        verbs_port_close(port);
    }
    errno = error;
    return error == 0;
}

void verbs_port_of(const cts_t *t, verbs_port_t *port)
{
    if (!verbs_port_open(port, cts_resource(t)->device)) {
        cts_broken("libibverbs cannot open %s: %m; check that its provider is "
                   "installed and that this user may write to "
                   "/dev/infiniband/uverbs*",
                   cts_resource(t)->device);
    }
}

void verbs_port_close(verbs_port_t *port)
{
    if (port->cq != NULL) {
        ibv_destroy_cq(port->cq);
    }
    if (port->pd != NULL) {
        ibv_dealloc_pd(port->pd);
    }
    ibv_close_device(port->context);
}

size_t verbs_port_mtu(const verbs_port_t *port)
{
    return (size_t)256 << (port->attr.active_mtu - IBV_MTU_256);
}

struct ibv_gid_entry *verbs_port_gids(const verbs_port_t *port, size_t *count)
{
    struct ibv_gid_entry *gids = NULL, gid;

    *count = 0;
    for (int index = 0; index < port->attr.gid_tbl_len; ++index) {
        /* InfiniBand fills its unused entries with the subnet's prefix. */
        if ((ibv_query_gid_ex(port->context, port->number, index, &gid, 0) ==
             0) &&
            (gid.gid.global.interface_id != 0)) {
            *CTS_APPEND(gids, *count) = gid;
        }
    }
    return gids;
}

struct ibv_qp *verbs_qp_create(verbs_port_t *port, enum ibv_qp_type type,
                               size_t inline_size)
{
    struct ibv_qp_init_attr attr = {.qp_type    = type,
                                    .sq_sig_all = 1,
                                    .cap        = {.max_send_wr     = 1,
                                                   .max_recv_wr     = 1,
                                                   .max_send_sge    = 1,
                                                   .max_recv_sge    = 1,
                                                   .max_inline_data = inline_size}};

    if (port->cq == NULL) {
        port->cq = ibv_create_cq(port->context, QUEUE_DEPTH, NULL, NULL, 0);
    }
    attr.send_cq = attr.recv_cq = port->cq;
    return (port->cq == NULL) ? NULL : ibv_create_qp(port->pd, &attr);
}

bool verbs_port_can_carry(verbs_port_t *port, const char *tl)
{
    struct ibv_qp *qp = verbs_qp_create(port, verbs_qp_type(tl), 0);

    if (qp == NULL) {
        return false;
    }
    ibv_destroy_qp(qp);
    return (verbs_qp_type(tl) == IBV_QPT_UD) ||
           (port->device.orig_attr.max_srq > 0);
}

enum ibv_qp_type verbs_qp_type(const char *tl)
{
    return cts_matches("ud_* srd", tl) ? IBV_QPT_UD : IBV_QPT_RC;
}
