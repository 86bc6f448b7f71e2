/*
 * Connections by socket address, on the entity of a connection manager. Their
 * callbacks run on UCX's async thread; the verbs record and check each one, so
 * that a case only waits for events and takes the next step.
 */
#ifndef UCT_CTS_SOCKADDR_H
#define UCT_CTS_SOCKADDR_H

#include <uct-cts/core.h>

CTS_EXPORT_BEGIN

/* The address of the instance's interface and IP version, with port 0. */
struct sockaddr_storage cts_sockaddr(const cts_t *t);

socklen_t cts_sockaddr_size(const struct sockaddr_storage *address);
uint16_t cts_sockaddr_port(const struct sockaddr_storage *address);
void cts_sockaddr_set_port(struct sockaddr_storage *address, uint16_t port);

/* Checks that two addresses are equal. The ports are compared only if that of
 * `expected` is not 0. */
void cts_sockaddr_check(const char *rule, const char *what,
                        const struct sockaddr_storage *found,
                        const struct sockaddr_storage *expected);

/* Each happens at most once to a connection. */
typedef enum cts_conn_event {
    CTS_CONN_RESOLVED,  /* The client's resolve callback */
    CTS_CONN_PACKED,    /* The pack callback */
    CTS_CONN_REQUESTED, /* The listener's conn_request_cb */
    CTS_CONN_CONNECTED, /* The connect callback, or the notify callback */
    CTS_CONN_DISCONNECTED,
    CTS_CONN_EVENT_LAST
} cts_conn_event_t;

typedef struct cts_conn cts_conn_t;

/* Runs at the end of each successful callback, before cts_conn_has() gives true
 * for its event. */
typedef void (*cts_conn_hook_t)(cts_conn_t *conn, cts_conn_event_t event);

/* All zeros give a connection without private data. */
typedef struct cts_conn_params {
    size_t length; /* Of the private data, a pattern */
    uint64_t seed;
    bool by_callback; /* A pack callback gives it, and a client needs no
                         cts_conn_connect() */
    ucs_status_t callback_status; /* What the resolve or pack callback gives */
    const struct sockaddr_storage *source; /* The client's; UCX 1.13 on */
    cts_conn_hook_t hook;
    ucs_status_t *status; /* If set, uct_ep_create() may fail */
} cts_conn_params_t;

/* One side of a connection. A field is set by the event that brings it. */
struct cts_conn {
    cts_entity_t *entity;
    _Atomic(uct_ep_h) ep; /* NULL for a request, or if it was not created */
    char device[UCT_DEVICE_NAME_MAX];
    struct sockaddr_storage client; /* As the server sees it */
    void *data;                     /* The peer's private data */
    size_t length;
};

typedef struct cts_listener_params {
    const struct sockaddr_storage *address;
    int backlog;          /* 0: not given */
    cts_conn_hook_t hook; /* For CTS_CONN_REQUESTED */
    ucs_status_t *status; /* If set, uct_listener_create() may fail */
} cts_listener_params_t;

typedef struct cts_listener {
    uct_listener_h handle;           /* NULL except at the server */
    struct sockaddr_storage address; /* With the port */
    _Atomic unsigned requests;       /* So far */
} cts_listener_t;

/* The entity closes the listeners and connections that a case leaves open. */
cts_listener_t *cts_listen(cts_entity_t *entity,
                           const cts_listener_params_t *params);

/* Rejects the requests that have no answer yet, and frees their connections. */
void cts_listener_close(cts_listener_t *listener);

/* Waits for the next connection request, in the order of their arrival. The
 * second form gives NULL if none has come. */
cts_conn_t *cts_listener_next(cts_listener_t *listener);
cts_conn_t *cts_listener_try_next(cts_listener_t *listener);

/* The server's answers. A request may be accepted on any entity. Params may be
 * NULL here and below. */
void cts_conn_accept(cts_conn_t *conn, cts_entity_t *entity,
                     const cts_conn_params_t *params);
ucs_status_t cts_conn_reject(cts_conn_t *conn);

/* The client's uct_ep_create(), and its uct_ep_connect(), which must wait for
 * CTS_CONN_RESOLVED. */
cts_conn_t *cts_conn_open(cts_entity_t *entity,
                          const struct sockaddr_storage *server,
                          const cts_conn_params_t *params);
ucs_status_t cts_conn_connect(cts_conn_t *conn);

bool cts_conn_has(const cts_conn_t *conn, cts_conn_event_t event);

/* Waits for the event, and gives its status. */
ucs_status_t cts_conn_await(cts_conn_t *conn, cts_conn_event_t event);

/* Checks that the peer's private data is this pattern. */
void cts_conn_check_data(const cts_conn_t *conn, size_t length, uint64_t seed);

/* uct_ep_destroy(), or a rejection. Any later callback breaks CM-12. */
void cts_conn_close(cts_conn_t *conn);

/* Returns once the async thread has handled what was ready for it. */
void cts_async_drain(cts_entity_t *entity);

/* How far a connection has come. */
typedef enum cts_stage {
    CTS_STAGE_CREATED,
    CTS_STAGE_RESOLVED,
    CTS_STAGE_REQUESTED,
    CTS_STAGE_ACCEPTED, /* The client's connect callback has run */
    CTS_STAGE_ESTABLISHED
} cts_stage_t;

/* Creates a listener at the target, and sends its address to the other ranks.
 * All ranks call it. The address defaults to cts_sockaddr(). */
cts_listener_t *cts_serve(cts_t *t, const cts_listener_params_t *params);

/* Brings a connection from rank 0 to the target this far, checking each step;
 * both call it, each with the params of its own side. Gives the rank's
 * connection, which the server lacks until the request. */
cts_conn_t *cts_handshake(cts_t *t, cts_listener_t *listener, cts_stage_t stage,
                          const cts_conn_params_t *params);

/* Disconnects, or answers the peer's disconnect, and closes the connection. */
void cts_conn_disconnect(cts_conn_t *conn, bool first);

#ifndef CTS_FRAMEWORK
#define cts_sockaddr_check(...)  CTS_AT(cts_sockaddr_check(__VA_ARGS__))
#define cts_listen(...)          CTS_AT(cts_listen(__VA_ARGS__))
#define cts_listener_close(...)  CTS_AT(cts_listener_close(__VA_ARGS__))
#define cts_listener_next(...)   CTS_AT(cts_listener_next(__VA_ARGS__))
#define cts_conn_accept(...)     CTS_AT(cts_conn_accept(__VA_ARGS__))
#define cts_conn_open(...)       CTS_AT(cts_conn_open(__VA_ARGS__))
#define cts_conn_await(...)      CTS_AT(cts_conn_await(__VA_ARGS__))
#define cts_conn_check_data(...) CTS_AT(cts_conn_check_data(__VA_ARGS__))
#define cts_conn_close(...)      CTS_AT(cts_conn_close(__VA_ARGS__))
#define cts_serve(...)           CTS_AT(cts_serve(__VA_ARGS__))
#define cts_handshake(...)       CTS_AT(cts_handshake(__VA_ARGS__))
#define cts_conn_disconnect(...) CTS_AT(cts_conn_disconnect(__VA_ARGS__))
#endif

CTS_EXPORT_END
#endif
