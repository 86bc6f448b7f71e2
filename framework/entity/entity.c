#include "entity/entity.h"

#include <stdlib.h>
#include <string.h>
#include <uct-cts/config.h>

static __thread cts_entity_t **entities;
static __thread size_t entity_count;

cts_entity_t **cts_entities(size_t *count)
{
    *count = entity_count;
    return entities;
}

bool cts_has(const cts_entity_t *entity, uint64_t flags)
{
    return (entity->attr.cap.flags & flags) == flags;
}

uint32_t cts_handler_flags(const cts_entity_t *entity)
{
    return cts_has(entity, UCT_IFACE_FLAG_CB_SYNC) ? 0 : UCT_CB_FLAG_ASYNC;
}

void cts_entity_defer(cts_entity_t *entity, void (*run)(void *), void *arg)
{
    cts_entity_private_t *own = cts_entity_private(entity);

    *CTS_APPEND(own->cleanups, own->cleanup_count) = (cts_cleanup_t){run, arg};
}

static ucs_status_t on_error(void *arg, uct_ep_h ep, ucs_status_t status)
{
    cts_entity_t *entity = arg;

    cts_check("ERR-02", "healthy-peer-error", entity->errors.expected,
              "the error handler was called with %s for a healthy peer",
              cts_status_fact(status));
    entity->errors.ep     = ep;
    entity->errors.status = status;
    ++entity->errors.count;
    return UCS_OK;
}

/* Gives whether the call has opened its object. */
static bool judge_open(const cts_entity_params_t *params, const char *rule,
                       const char *call, ucs_status_t status)
{
    if (params->open_status != NULL) {
        *params->open_status = status;
    } else {
        cts_compare_status(rule, call, status, UCS_OK);
    }
    return status == UCS_OK;
}

static uint64_t open_md(cts_entity_t *entity, const cts_entity_params_t *params)
{
    const cts_resource_t *resource = entity->resource;
    uct_md_config_t *config;
    uint64_t found;
    uct_md_h md;

    cts_check_retried("CFG-01", uct_md_config_read(entity->component, NULL,
                                                   NULL, &config));
    found = cts_settings_apply(resource, config, params->config);
    if (params->md_of != NULL) {
        entity->md = params->md_of->md;
    } else if (judge_open(
                       params, "ENUM-05", "uct_md_open",
                       CTS_RETRIED(uct_md_open(entity->component, resource->md,
                                               config, &md)))) {
        entity->md                          = md;
        cts_entity_private(entity)->owns_md = true;
    }
    uct_config_release(config);
    if ((entity->md != NULL) &&
        !judge_open(params, "MD-01", "uct_md_query",
                    CTS_RETRIED(uct_md_query(entity->md, &entity->md_attr))) &&
        (params->md_of == NULL)) {
        uct_md_close(entity->md);
        entity->md                          = NULL;
        cts_entity_private(entity)->owns_md = false;
    }
    return found;
}

static void open_worker(cts_entity_t *entity, const cts_entity_params_t *params)
{
    cts_entity_private_t *own = cts_entity_private(entity);

    if (params->worker_of != NULL) {
        entity->async  = params->worker_of->async;
        entity->worker = params->worker_of->worker;
        return;
    }
    /* A spin lock would burn the time slice of a rank that shares its core. */
    cts_check_retried("PROG-01",
                      ucs_async_context_create(UCS_ASYNC_MODE_THREAD_MUTEX,
                                               &entity->async));
    cts_check_retried("PROG-01",
                      uct_worker_create(entity->async, params->thread_mode,
                                        &entity->worker));
    own->owns_worker = true;
}

static void *read_config(const cts_entity_t *entity,
                         const cts_entity_params_t *params, uint64_t *found)
{
    uct_iface_config_t *iface_config = NULL;
    uct_cm_config_t *cm_config       = NULL;
    void *config;

    if (entity->resource->resource_type == CTS_RESOURCE_CM) {
        cts_check_retried("CFG-01", uct_cm_config_read(entity->component, NULL,
                                                       NULL, &cm_config));
        config = cm_config;
    } else {
        cts_check_retried("CFG-01", uct_md_iface_config_read(
                                            entity->md, entity->resource->tl,
                                            NULL, NULL, &iface_config));
        config = iface_config;
    }
    *found |= cts_settings_apply(entity->resource, config, params->config);
    return config;
}

static void open_iface(cts_entity_t *entity, const cts_entity_params_t *params,
                       const uct_iface_config_t *config)
{
    uct_iface_params_t iface = params->iface;
    ucs_status_t status;

    if (!(iface.field_mask & UCT_IFACE_PARAM_FIELD_OPEN_MODE)) {
        iface.field_mask |=
                UCT_IFACE_PARAM_FIELD_OPEN_MODE | UCT_IFACE_PARAM_FIELD_DEVICE;
        iface.open_mode            = UCT_IFACE_OPEN_MODE_DEVICE;
        iface.mode.device.tl_name  = entity->resource->tl;
        iface.mode.device.dev_name = entity->resource->device;
    }
    if (!(iface.field_mask & UCT_IFACE_PARAM_FIELD_ERR_HANDLER) &&
        !params->no_error_handler) {
        iface.field_mask |= UCT_IFACE_PARAM_FIELD_ERR_HANDLER |
                            UCT_IFACE_PARAM_FIELD_ERR_HANDLER_ARG;
        iface.err_handler     = on_error;
        iface.err_handler_arg = entity;
    }
    cts_complete_iface_params(&iface);

    status = CTS_RETRIED(uct_iface_open(entity->md, entity->worker, &iface,
                                        config, &entity->iface));
    if (!judge_open(params, "IFACE-01", "uct_iface_open", status)) {
        entity->iface = NULL;
        return;
    }
    cts_check_retried("IFACE-04",
                      uct_iface_query(entity->iface, &entity->attr));
    cts_withdraw_null_slots(entity->iface, &entity->attr,
                            (char[CTS_SLOT_NAMES_MAX]){0});
    if (!params->progress_disabled) {
        uct_iface_progress_enable(entity->iface,
                                  UCT_PROGRESS_SEND | UCT_PROGRESS_RECV);
    }
}

static void open_cm(cts_entity_t *entity, const cts_entity_params_t *params,
                    const uct_cm_config_t *config)
{
    cts_async_hold(entity);
    if (!judge_open(params, "CM-01", "uct_cm_open",
                    CTS_RETRIED(uct_cm_open(entity->component, entity->worker,
                                            config, &entity->cm)))) {
        entity->cm = NULL;
    }
}

static void open_above_md(cts_entity_t *entity,
                          const cts_entity_params_t *params, uint64_t found)
{
    void *config;

    open_worker(entity, params);
    config = read_config(entity, params, &found);
    cts_settings_require(params->config, found);
    if (!params->no_iface) {
        if (entity->resource->resource_type == CTS_RESOURCE_CM) {
            open_cm(entity, params, config);
        } else {
            open_iface(entity, params, config);
        }
        /* UCP releases the configuration this early too. A transport that keeps
         * a pointer into it then fails in any case. */
        uct_config_release(config);
        config = read_config(entity, params, &found);
    }
    cts_entity_private(entity)->config = config;
}

cts_entity_t *cts_entity_open(const cts_resource_t *resource,
                              const cts_entity_params_t *params)
{
    static const cts_entity_params_t usual;
    cts_entity_private_t *own = cts_alloc(sizeof(*own));
    cts_entity_t *entity      = &own->entity;
    uint64_t found            = 0;

    params            = (params != NULL) ? params : &usual;
    entity->resource  = resource;
    entity->component = cts_component(resource->component);
    cts_check("ENUM-01", "component-gone",
              (entity->component != NULL) ||
                      (resource->resource_type == CTS_RESOURCE_UCP),
              "the component %s is gone", resource->component);

    if (resource->resource_type == CTS_RESOURCE_IFACE) {
        found = open_md(entity, params);
    }
    if ((entity->md != NULL) || (resource->resource_type == CTS_RESOURCE_CM)) {
        open_above_md(entity, params, found);
    }

    *CTS_APPEND(entities, entity_count) = entity;
    if (own->owns_worker && !params->unattended) {
        cts_progress_add(entity->worker);
    }
    return entity;
}

const char *cts_entity_setting(const cts_entity_t *entity, const char *key)
{
    /* Ample, because a list that does not fit overruns the buffer. */
    static __thread char value[4096];
    void *config = ((const cts_entity_private_t *)entity)->config;

    return (cts_config_get(config, key, value, sizeof(value)) == UCS_OK) ?
                   value :
                   NULL;
}

void cts_entity_close_iface(cts_entity_t *entity)
{
    cts_entity_private_t *own = cts_entity_private(entity);

    while (own->ep_count > 0) {
        cts_ep_close(entity, own->eps[own->ep_count - 1]);
    }
    if (entity->iface != NULL) {
        uct_iface_close(entity->iface);
        entity->iface = NULL;
        if (!own->owns_worker) {
            /* UCS keeps the iface's events that found the worker busy. */
            __ucs_async_poll_missed(entity->async);
        }
    }
    if (entity->cm != NULL) {
        cts_handles_close(entity);
        uct_cm_close(entity->cm);
        entity->cm = NULL;
    }
}

static void forget(const cts_entity_t *entity)
{
    for (size_t i = 0; i < entity_count; ++i) {
        if (entities[i] == entity) {
            memmove(&entities[i], &entities[i + 1],
                    (--entity_count - i) * sizeof(cts_entity_t *));
            if (entity_count == 0) {
                free(entities);
                entities = NULL;
            }
            return;
        }
    }
    cts_broken("only the thread that opened an entity may close it");
}

void cts_entity_close(cts_entity_t *entity)
{
    cts_entity_private_t *own = cts_entity_private(entity);

    forget(entity);
    if (own->owns_worker) {
        cts_progress_remove(entity->worker);
    }
    cts_entity_close_iface(entity);
    while (own->cleanup_count > 0) {
        cts_cleanup_t cleanup = own->cleanups[--own->cleanup_count];

        cleanup.run(cleanup.arg);
    }
    if (own->owns_worker) {
        uct_worker_destroy(entity->worker);
        ucs_async_context_destroy(entity->async);
    }
    if (own->config != NULL) {
        uct_config_release(own->config);
    }
    if (own->owns_md) {
        uct_md_close(entity->md);
    }
    free(own->cleanups);
    free(own->eps);
    free(own);
}
