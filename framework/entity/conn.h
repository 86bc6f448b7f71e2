/*
 * What listeners and connections are inside. UCX knows each by a token and not
 * by its address, so that a callback after the end, or with a wrong argument,
 * is a finding and not a crash of ours.
 */
#ifndef CTS_CONN_H
#define CTS_CONN_H

#include "entity/entity.h"

#include <sys/queue.h>
#include <uct-cts/sockaddr.h>

/* The entry of a listener or a connection in the process's handle table. The
 * token is the user_data that UCX gets. */
typedef struct cts_handle {
    TAILQ_ENTRY(cts_handle) in_table;
    void *token;
    cts_entity_t *entity;
    void (*close)(struct cts_handle *handle);
} cts_handle_t;

void cts_handle_add(cts_handle_t *handle, cts_entity_t *entity,
                    void (*close)(cts_handle_t *));
void cts_handle_remove(cts_handle_t *handle);

/* NULL if the handle has been removed. A token that was never issued breaks the
 * rule. */
cts_handle_t *cts_handle_find(void *token, const char *rule);

typedef struct cts_conn_private {
    cts_conn_t conn;
    cts_handle_t handle;
    cts_conn_params_t params;
    bool is_client;
    _Atomic bool entered[CTS_CONN_EVENT_LAST]; /* Its callback has begun */
    _Atomic bool happened[CTS_CONN_EVENT_LAST];
    ucs_status_t statuses[CTS_CONN_EVENT_LAST];

    /* While it is a request without an answer. */
    struct cts_listener_private *listener;
    uct_conn_request_h request;
    TAILQ_ENTRY(cts_conn_private) in_listener;
    bool given; /* cts_listener_next() has returned it */
} cts_conn_private_t;

cts_conn_private_t *cts_conn_create(cts_entity_t *entity);

/* What the callbacks of both kinds of handle have in common. */
void cts_conn_take_device(cts_conn_t *conn, const char *name);
void cts_conn_take_data(cts_conn_t *conn, const uct_cm_remote_data_t *remote);
void cts_conn_finish_event(cts_conn_private_t *own, cts_conn_event_t event,
                           ucs_status_t status);

/* Adds the callbacks that the connection needs, and their argument. */
void cts_conn_set_callbacks(const cts_conn_private_t *own,
                            uct_ep_params_t *params);

/* Takes the request out of its listener, for an answer. */
uct_conn_request_h cts_conn_claim_request(cts_conn_private_t *own);

#endif
