/* uct_ep_query(), on a connection and on a transport's endpoint. */
#include "common.h"

#include <netinet/in.h>
#include <uct-cts/sockaddr.h>

#if CTS_V2_SINCE(1, 12)

/* Each family of address starts with itself and the port. */
#define FIELD(_bit, _field) \
    V2_FIELD(uct_ep_attr_t, UCT_EP_ATTR_FIELD_##_bit, _field, \
             .least = offsetof(struct sockaddr_in, sin_addr))

static const v2_field_t outputs[] = {FIELD(LOCAL_SOCKADDR, local_address),
                                     FIELD(REMOTE_SOCKADDR, remote_address),
                                     {0}};

static ucs_status_t query(void *ep, void *attr)
{
    return uct_ep_query(ep, attr);
}

static void query_connection(cts_t *t)
{
    cts_listener_t *listener = cts_serve(t, NULL);
    cts_conn_t *conn  = cts_handshake(t, listener, CTS_STAGE_ESTABLISHED, NULL);
    uct_ep_attr_t own = {.field_mask = v2_all_fields(outputs)}, peer;

    v2_check_fields(t, &(v2_query_t){"V2-24", "uct_ep_query", sizeof(own),
                                     outputs, query, NULL, conn->ep});
    cts_check_ok("V2-24", uct_ep_query(conn->ep, &own));
    cts_oob_send(t, cts_peer(t), &own, sizeof(own));
    cts_oob_recv(t, cts_peer(t), &peer, sizeof(peer));
    cts_sockaddr_check("V2-24", "the remote address", &own.remote_address,
                       &peer.local_address);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_sockaddr_check("V2-24", "the server's address", &own.remote_address,
                           &listener->address);
    }
    cts_conn_disconnect(conn, cts_is(t, CTS_INITIATOR));
}

static void query_endpoint(cts_t *t)
{
    uct_ep_attr_t attr  = V2_POISONED(uct_ep_attr_t, v2_all_fields(outputs));
    sa_family_t poison  = attr.local_address.ss_family;
    ucs_status_t status = uct_ep_query(cts_ep(t), &attr);
    bool is_written     = (attr.local_address.ss_family != poison) &&
                      (attr.remote_address.ss_family != poison);

    cts_check("V2-25", "query-empty", UCS_STATUS_IS_ERR(status) || is_written,
              "uct_ep_query gave %d, which is no error, and wrote no address",
              status);
}

#else
V2_LEFT_OUT(query_connection);
V2_LEFT_OUT(query_endpoint);
#endif

CTS_CASE(query_connection,
         .about = "Both ends of a connection report the same two addresses.",
         .rules = "V2-24", .resource_type = CTS_RESOURCE_CM,
         .setup = CTS_SETUP_IFACE, .each = CTS_EACH_IP_VERSION,
         .needs.also = "v2-header");

CTS_CASE(query_endpoint,
         .about = "An endpoint without socket addresses says so.",
         .rules = "V2-25", .flags = CTS_ANY_MODE, .needs.also = "v2-header");
