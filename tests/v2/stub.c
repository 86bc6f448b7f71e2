/* The stub iface, which UCP puts under an endpoint that has failed. */
#include "common.h"

#if CTS_V2_SINCE(1, 22)

static void use_stub(cts_t *t, void *arg)
{
    cts_entity_t *entity      = cts_entity(t);
    uct_iface_params_t params = {.field_mask = UCT_IFACE_PARAM_FIELD_OPEN_MODE,
                                 .open_mode  = UCT_IFACE_OPEN_MODE_STUB,
                                 .mode.stub.status = UCS_ERR_CANCELED};
    uct_perf_attr_t estimate  = {0};
    uct_ep_attr_t ep_attr     = {0};
    uct_iface_is_reachable_params_t peer = {0};
    uct_ep_t ep;

    cts_check_ok(NULL, uct_iface_open(entity->md, entity->worker, &params, NULL,
                                      &ep.iface));
    cts_check_status(NULL, uct_iface_estimate_perf(ep.iface, &estimate),
                     UCS_ERR_CANCELED);
    cts_check_status(NULL, uct_ep_query(&ep, &ep_attr), UCS_ERR_CANCELED);
    cts_check(NULL, "stub-reaches", !uct_iface_is_reachable_v2(ep.iface, &peer),
              "a stub calls a peer reachable");
    uct_iface_close(ep.iface);
}

static void stub_iface(cts_t *t)
{
    cts_check_steady(t, "V2-29", 2, use_stub, NULL);
}

#else
V2_LEFT_OUT(stub_iface);
#endif

CTS_CASE(stub_iface,
         .about = "A stub iface gives its status, and closes without a leak.",
         .rules = "V2-29", .setup = CTS_SETUP_IFACE, .ranks = 1,
         .needs.also = "v2-header v2-stub-iface");
