/*
 * Connecting step by step, for cases that are about addresses and endpoints.
 */
#ifndef UCT_CTS_ENDPOINT_H
#define UCT_CTS_ENDPOINT_H

#include <uct-cts/core.h>

CTS_EXPORT_BEGIN

#define CTS_ADDRESS_MAX 512

typedef struct cts_address {
    uint8_t device[CTS_ADDRESS_MAX];
    uint8_t iface[CTS_ADDRESS_MAX];
    uint8_t ep[CTS_ADDRESS_MAX];
    size_t device_length; /* Each is 0 if there is no such address */
    size_t iface_length;
    size_t ep_length;
} cts_address_t;

/* The entity's addresses, and those of the endpoint unless it is NULL. */
void cts_address_get(cts_entity_t *entity, uct_ep_h ep, cts_address_t *address);
bool cts_is_reachable(cts_entity_t *entity, const cts_address_t *peer);

/* As cts_is_reachable(), but also true if the iface calls its own address
 * unreachable. iface/addresses reports that bug, so other cases can go on. */
bool cts_may_reach(cts_entity_t *entity, const cts_address_t *peer);

/* An endpoint connected to the peer's iface or, if peer is NULL, one that
 * cts_ep_connect_to_ep() connects to another endpoint. */
uct_ep_h cts_ep_open(cts_entity_t *entity, const cts_address_t *peer);
void cts_ep_connect_to_ep(uct_ep_h ep, const cts_address_t *peer);

/* Connects in either mode to a peer that may be gone. It sets *ep_p only if it
 * returns UCS_OK. */
ucs_status_t cts_ep_try_open(cts_entity_t *entity, const cts_address_t *peer,
                             cts_mode_t mode, uct_ep_h *ep_p);

/* Has the entity destroy an endpoint that the case made with uct_ep_create().
 */
void cts_ep_adopt(cts_entity_t *entity, uct_ep_h ep);

/* uct_ep_destroy(), without a flush. */
void cts_ep_close(cts_entity_t *entity, uct_ep_h ep);

/* Destroys an endpoint of the rank's own entity, without a flush. */
void cts_disconnect(cts_t *t, uct_ep_h ep);

/* Closes only the endpoints and the iface. */
void cts_entity_close_iface(cts_entity_t *entity);

/* One rank's side of the address exchange that cts_connect() makes. The caller
 * sets the first five fields. */
typedef struct cts_connector {
    cts_t *t;
    cts_entity_t *entity;
    unsigned peer;
    bool passive; /* This side only receives, so it gets an endpoint only in the
                     mode CTS_TO_EP */
    cts_choice_t path_index;
    uct_ep_h ep;
    unsigned step; /* Private */
} cts_connector_t;

/* Sends the entity's address to the peer, and does not wait. Until the exchange
 * is over, the two ranks must receive no other OOB message from each other. */
void cts_connect_start(cts_connector_t *connector);

/* Both go on with the exchange. The first does not wait, and gives true once
 * the endpoint may be used. The second waits for that. */
bool cts_connect_test(cts_connector_t *connector);
uct_ep_h cts_connect_finish(cts_connector_t *connector);

#ifndef CTS_FRAMEWORK
#define cts_address_get(...)        CTS_AT(cts_address_get(__VA_ARGS__))
#define cts_ep_open(...)            CTS_AT(cts_ep_open(__VA_ARGS__))
#define cts_ep_connect_to_ep(...)   CTS_AT(cts_ep_connect_to_ep(__VA_ARGS__))
#define cts_ep_close(...)           CTS_AT(cts_ep_close(__VA_ARGS__))
#define cts_disconnect(...)         CTS_AT(cts_disconnect(__VA_ARGS__))
#define cts_entity_close_iface(...) CTS_AT(cts_entity_close_iface(__VA_ARGS__))
#define cts_connect_start(...)      CTS_AT(cts_connect_start(__VA_ARGS__))
#define cts_connect_test(...)       CTS_AT(cts_connect_test(__VA_ARGS__))
#define cts_connect_finish(...)     CTS_AT(cts_connect_finish(__VA_ARGS__))
#endif

CTS_EXPORT_END
#endif
