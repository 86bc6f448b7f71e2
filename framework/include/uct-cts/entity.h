/*
 * An entity is one side of a connection: memory domain, worker, iface and
 * endpoints. The framework opens one for each rank; a case may open more.
 */
#ifndef UCT_CTS_ENTITY_H
#define UCT_CTS_ENTITY_H

#include <uct-cts/check.h>
#include <uct-cts/resource.h>

CTS_EXPORT_BEGIN

typedef enum cts_mode {
    CTS_TO_IFACE,
    CTS_TO_EP
} cts_mode_t;

typedef struct cts_entity {
    const cts_resource_t *resource;
    uct_component_h component;
    uct_md_h md;
    uct_md_attr_t md_attr;
    ucs_async_context_t *async;
    uct_worker_h worker;
    uct_iface_h iface;
    uct_iface_attr_t attr;
    uct_cm_h cm; /* In place of md and iface, for a connection manager */

    /* What the default error handler saw. Unless the case sets `expected`, a
     * call of it breaks ERR-02. */
    struct {
        bool expected;
        _Atomic unsigned count;
        uct_ep_h ep;
        ucs_status_t status;
    } errors;
} cts_entity_t;

/* All zeros give the usual entity. */
typedef struct cts_entity_params {
    cts_entity_t *md_of;     /* Use the memory domain of this entity */
    cts_entity_t *worker_of; /* Use the worker of this entity */
    ucs_thread_mode_t thread_mode;
    const cts_setting_t *config;
    uct_iface_params_t iface; /* The fields in its mask replace the defaults */
    bool no_iface;
    bool progress_disabled; /* Do not call uct_iface_progress_enable() */
    bool unattended;        /* Waits and barriers do not progress the worker */

    /* If set, the memory domain, iface or manager may refuse to open. */
    ucs_status_t *open_status;

    bool no_error_handler;
} cts_entity_params_t;

/* The entity belongs to the calling thread, whose waits progress it. What a
 * case leaves open is closed for it. Params may be NULL. */
cts_entity_t *cts_entity_open(const cts_resource_t *resource,
                              const cts_entity_params_t *params);

/* Closes its endpoints, iface, buffers, worker and memory domain. */
void cts_entity_close(cts_entity_t *entity);

/* Whether the iface has all of these UCT_IFACE_FLAG_ bits. */
bool cts_has(const cts_entity_t *entity, uint64_t flags);

/* The flags for uct_iface_set_am_handler(): synchronous if the iface can. */
uint32_t cts_handler_flags(const cts_entity_t *entity);

/* Each progresses until uct_ep_flush() or uct_iface_flush() gives UCS_OK. */
void cts_ep_flush(uct_ep_h ep);
void cts_iface_flush(cts_entity_t *entity);

/* Whether listing the component's devices crashes or hangs. Its own resource
 * reports that, so other cases pass it by. */
bool cts_component_is_avoided(uct_component_h component);

#ifndef CTS_FRAMEWORK
#define cts_entity_open(...)  CTS_AT(cts_entity_open(__VA_ARGS__))
#define cts_entity_close(...) CTS_AT(cts_entity_close(__VA_ARGS__))
#define cts_ep_flush(...)     CTS_AT(cts_ep_flush(__VA_ARGS__))
#define cts_iface_flush(...)  CTS_AT(cts_iface_flush(__VA_ARGS__))
#endif

CTS_EXPORT_END
#endif
