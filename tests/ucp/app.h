/*
 * An app is a rank as an application sets it up: a UCP context and worker that
 * have only the transport under test, and an endpoint to the peer.
 */
#ifndef TESTS_UCP_APP_H
#define TESTS_UCP_APP_H

#include "selection.h"

/* The rank's entity serves only to allocate guarded buffers. */
#define APP_CASE(_body, ...) CTS_CASE(_body, .setup = CTS_SETUP_MD, __VA_ARGS__)

#define APP_ALL_FEATURES \
    (UCP_FEATURE_TAG | UCP_FEATURE_AM | UCP_FEATURE_STREAM | UCP_FEATURE_RMA | \
     UCP_FEATURE_AMO32 | UCP_FEATURE_AMO64)

typedef struct app_params {
    uint64_t features;             /* UCP_FEATURE_ bits */
    const cts_setting_t *settings; /* Of UCP */
    bool handles_errors;           /* UCP_ERR_HANDLING_MODE_PEER */
    const char *listens_on;        /* A network interface, or NULL */
} app_params_t;

typedef struct app {
    cts_t *t;
    app_params_t params;
    ucp_context_h context;
    ucp_worker_h worker;
    ucp_ep_h ep;
    bool allocates; /* UCP allocates the memory of each window */

    /* What the endpoint's error handler saw. Unless the case sets `expected`, a
     * call of it is a finding. */
    struct {
        bool expected;
        unsigned count;
        ucs_status_t status;
    } errors;
} app_t;

/* Creates the context and the worker, which the rank's waits then progress. */
app_t *app_open(cts_t *t, const app_params_t *params);

/* Gives the rank its endpoint. `params` names the peer. */
void app_create_ep(app_t *app, ucp_ep_params_t params);

/* Opens the app, and connects it by the peer's address. Both ranks call it. */
app_t *app_connect(cts_t *t, const app_params_t *params);

/* Sets the handler for whole active messages of this id. */
void app_set_handler(app_t *app, unsigned id, ucp_am_recv_callback_t handler,
                     void *arg);

/* Closes the endpoint, with UCP_EP_CLOSE_FLAG_ bits. */
void app_close_ep(app_t *app, unsigned flags);

/* Closes all that is left. Both ranks call it. */
void app_close(app_t *app);

/* Waits for what a ucp_..._nbx() call gave, and frees it. The first form gives
 * its status, and the second checks that this is UCS_OK. */
ucs_status_t app_outcome(ucs_status_ptr_t request, const char *what);
void app_finish(ucs_status_ptr_t request, const char *what);

/* Whether the transport under test, and not a helper, has moved this many bytes
 * since the last call. Both ranks call it. */
bool app_has_carried(app_t *app, size_t length);

#define APP_PLAIN (&(const ucp_request_param_t){0})

#endif
