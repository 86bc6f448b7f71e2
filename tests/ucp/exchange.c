/*
 * What `doctor` runs: the traffic of the other cases, but with the transports
 * that UCP picks under the user's own settings.
 */
#include "message.h"
#include "window.h"

#include <stdlib.h>
#include <uct-cts/internal.h>

/* The one record is UCP's own description of the context and the endpoint. */
static void emit_choice(const app_t *app)
{
    char *description;
    size_t size;
    FILE *text = open_memstream(&description, &size);

    ucp_context_print_info(app->context, text);
    ucp_ep_print_info(app->ep, text);
    fclose(text);
    cts_emit(app->t, description, CTS_MIN(size, CTS_OOB_MAX));
    free(description);
}

static void require_memory(const app_t *app)
{
    const cts_memory_t *memory = cts_instance(app->t)->local;
    ucp_context_attr_t attr    = {.field_mask = UCP_ATTR_FIELD_MEMORY_TYPES};

    cts_check_ok("UCP-01", ucp_context_query(app->context, &attr));
    if ((memory->gpu != NULL) && !(attr.memory_types & CTS_BIT(memory->type))) {
        cts_skip("ucp-lacks-memory",
                 "UCP has no transport for %s memory, so a job that sends "
                 "such memory crashes",
                 memory->name);
    }
}

static bool wants(const cts_t *t, const char *kind)
{
    return cts_param_is(t, kind) || cts_param_is(t, "all");
}

static void send_messages(app_t *app, const char *kind, message_api_t api,
                          const char *rule)
{
    if (wants(app->t, kind)) {
        cts_set_rule(rule);
        batch_sweep(&(batch_t){app, api});
    }
}

static void exchange(cts_t *t)
{
    app_t *app;

    /* An application goes on after a warning. `doctor` shows each. */
    cts_log_allow();
    app = app_connect(t, &(app_params_t){.features = APP_ALL_FEATURES});
    require_memory(app);
    if (cts_is(t, CTS_INITIATOR)) {
        emit_choice(app);
    }
    send_messages(app, "tagged", MESSAGE_TAG, "UCP-04");
    send_messages(app, "active_messages", MESSAGE_AM, "UCP-05");
    send_messages(app, "stream", MESSAGE_STREAM, "UCP-05");
    for (int allocates = 0; allocates <= 1; ++allocates) {
        app->allocates = allocates;
        if (wants(t, "put_get")) {
            window_sweep_rma(app);
        }
        if (wants(t, "atomics") && (cts_instance(t)->local->gpu == NULL)) {
            window_sweep_atomics(app);
        }
    }
    app_close(app);
}

CTS_NEED("exchange-memory", "has atomic operations only on host memory",
         (instance->local->gpu == NULL) ||
                 !cts_matches("atomics", instance->param));

APP_CASE(exchange, .resource_type = CTS_RESOURCE_UCP, .flags = CTS_INTERNAL,
         .rules  = "UCP-01 UCP-02 UCP-04 UCP-05 UCP-06 UCP-07 UCP-10",
         .params = "tagged active_messages stream put_get atomics all",
         .each = CTS_EACH_MEMORY, .needs.also = "exchange-memory");
