/*
 * An RDMA port as libibverbs shows it, with no UCX in between: what the suite
 * compares UCX's claims and failures with.
 */
#ifndef VERBS_PORT_H
#define VERBS_PORT_H

#include <infiniband/verbs.h>
#include <uct-cts/core.h>

typedef struct verbs_port {
    char name[CTS_NAME_MAX]; /* As UCX has it: "mlx5_0:1" */
    struct ibv_context *context;
    struct ibv_pd *pd;
    struct ibv_cq *cq;
    uint8_t number;
    struct ibv_device_attr_ex device;
    struct ibv_port_attr attr;
} verbs_port_t;

/* A name without a number is the device's first port. False, with errno set, if
 * it does not open. */
bool verbs_port_open(verbs_port_t *port, const char *name);

/* The port of the rank's resource; the case is broken if it does not open. */
void verbs_port_of(const cts_t *t, verbs_port_t *port);
void verbs_port_close(verbs_port_t *port);

size_t verbs_port_mtu(const verbs_port_t *port);

/* The GIDs in use, for free(). */
struct ibv_gid_entry *verbs_port_gids(const verbs_port_t *port, size_t *count);

/* NULL if the device refuses. All of a port's queue pairs share its queue of
 * completions. */
struct ibv_qp *verbs_qp_create(verbs_port_t *port, enum ibv_qp_type type,
                               size_t inline_size);

/* Whether the device has the transport's type of queue pair and, for RC, the
 * shared receive queue that UCX needs. */
bool verbs_port_can_carry(verbs_port_t *port, const char *tl);

/* The type of queue pair that is nearest to the transport's. */
enum ibv_qp_type verbs_qp_type(const char *tl);

/* Adds the ports' details to the resources, and the resources that a port
 * should have and has not. */
void verbs_survey(cts_resource_t **resources, size_t *count);

/* Two ranks send a message to each other over a queue pair of their own. Both
 * get NULL if they arrived, and otherwise what went wrong, for free(). */
char *verbs_exchange(cts_t *t, verbs_port_t *port, size_t length);

#endif
