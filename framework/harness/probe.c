/*
 * The internal cases through which the runner learns about UCX without opening
 * it. task.h lists their records.
 */
#include "entity/memory/memory.h"
#include "harness/harness.h"
#include "model/registry.h"

#include <stdlib.h>
#include <string.h>
#include <uct-cts/config.h>
#include <uct-cts/gpu.h>
#include <uct-cts/internal.h>

static void library(cts_t *t)
{
    cts_library_t found = {0};
    const char *mismatch;

    cts_library_identify(&found);
    mismatch = cts_library_mismatch(&found);
    if (mismatch != NULL) {
        cts_broken("%s", mismatch);
    }
    cts_emit(t, &found, sizeof(found));
}

PROBE(library, 1);

static void resources(cts_t *t)
{
    const cts_registry_t *registry = cts_registry();
    cts_resource_t *found;
    size_t count;

    /* What one device complains of must not hide the others. */
    cts_log_allow();
    found = cts_resources_enumerate(&count);
    for (size_t i = 0; i < registry->transport_count; ++i) {
        if (registry->transports[i]->survey != NULL) {
            registry->transports[i]->survey(&found, &count);
        }
    }
    for (size_t i = 0; i < count; ++i) {
        cts_emit(t, &found[i], sizeof(found[i]));
    }
    free(found);
}

PROBE(resources, 1);

/* A runtime may lack one pool, such as fine-grained memory behind PCIe. */
static const char *try_allocating(const cts_memory_t *kind)
{
    void *data = kind->alloc(cts_page_size());

    if (data != NULL) {
        kind->free(data, cts_page_size());
        return NULL;
    }
    return (strcmp(kind->name, "rocm-fine") == 0) ?
                   "the runtime allocates none; without XGMI, set "
                   "HSA_FORCE_FINE_GRAIN_PCIE=1" :
                   "the runtime allocates none";
}

static void memory(cts_t *t)
{
    for (const cts_memory_t *const *kind = cts_memory_kinds; *kind != NULL;
         ++kind) {
        const char *reason = (*kind)->absent();

        /* Without plain device memory, each case says that the GPU is full. */
        if ((reason == NULL) && ((*kind)->gpu != NULL) &&
            (*kind != cts_gpu_device_memory((*kind)->gpu))) {
            reason = try_allocating(*kind);
        }
        cts_emit(t, reason, (reason == NULL) ? 0 : strlen(reason));
    }
}

PROBE(memory, 1);

static bool reaches_peer(cts_t *t, cts_entity_t *entity)
{
    cts_address_t address;

    cts_address_get(entity, NULL, &address);
    cts_bcast(t, CTS_TARGET, &address, sizeof(address));
    return cts_is_reachable(entity, &address);
}

static ucs_status_t drop_eager(void *arg, void *data, size_t length,
                               unsigned flags, uct_tag_t tag, uint64_t imm,
                               void **context)
{
    return UCS_OK;
}

static ucs_status_t drop_rendezvous(void *arg, unsigned flags, uint64_t tag,
                                    const void *header, unsigned header_length,
                                    uint64_t address, size_t length,
                                    const void *key)
{
    return UCS_OK;
}

/* Tag offload changes other limits too, so an iface that has it is opened again
 * without. */
static cts_entity_t *open_noting_tags(cts_t *t, uint64_t *tag_flags)
{
    cts_entity_params_t params = {
            .iface = {.field_mask = UCT_IFACE_PARAM_FIELD_HW_TM_EAGER_CB |
                                    UCT_IFACE_PARAM_FIELD_HW_TM_RNDV_CB,
                      .eager_cb = drop_eager,
                      .rndv_cb  = drop_rendezvous}};
    cts_entity_t *entity = cts_entity_open(cts_resource(t), &params);

    *tag_flags =
            entity->attr.cap.flags &
            (UCT_IFACE_FLAG_TAG_EAGER_SHORT | UCT_IFACE_FLAG_TAG_EAGER_BCOPY |
             UCT_IFACE_FLAG_TAG_EAGER_ZCOPY | UCT_IFACE_FLAG_TAG_RNDV_ZCOPY);
    if (*tag_flags == 0) {
        return entity;
    }
    cts_entity_close(entity);
    return cts_entity_open(cts_resource(t), NULL);
}

static void query(cts_t *t)
{
    const cts_registry_t *registry = cts_registry();
    cts_resource_t resource        = *cts_resource(t);
    uct_cm_attr_t cm_attr = {.field_mask = UCT_CM_ATTR_FIELD_MAX_CONN_PRIV};
    cts_entity_t *entity;

    for (size_t i = 0; i < registry->transport_count; ++i) {
        const cts_transport_t *transport = registry->transports[i];

        if ((transport->preflight != NULL) &&
            cts_transport_covers(transport, &resource)) {
            transport->preflight(t);
        }
    }

    /* Each case reports these for itself. */
    cts_log_allow();
    entity = open_noting_tags(t, &resource.tag_flags);
    if (resource.resource_type == CTS_RESOURCE_CM) {
        cts_check_ok("CM-01", uct_cm_query(entity->cm, &cm_attr));
        resource.max_conn_priv = cm_attr.max_conn_priv;
    } else {
        /* Shared memory and networks have no excuse for being unreachable. */
        resource.in_process = (resource.device_type == UCT_DEVICE_TYPE_SELF) ||
                              ((resource.device_type == UCT_DEVICE_TYPE_ACC) &&
                               !reaches_peer(t, entity));
        resource.md_attr = entity->md_attr;
        cts_dmabuf_survey(entity->md, &resource);
        cts_check_ok("IFACE-04",
                     uct_iface_query(entity->iface, &resource.advertised));
        resource.attr = resource.advertised;
        cts_withdraw_null_slots(entity->iface, &resource.attr,
                                resource.null_slots);
#ifdef UCT_IFACE_FLAG_INTER_NODE
        /* Some accelerators have a fabric of their own. */
        resource.crosses_hosts |=
                (resource.device_type == UCT_DEVICE_TYPE_ACC) &&
                cts_has(entity, UCT_IFACE_FLAG_INTER_NODE);
#endif
    }
    if (cts_rank(t) == 0) {
        cts_emit(t, &resource, sizeof(resource));
    }
}

PROBE(query, 2);

/* No installed header tells whether UCX checks parameters. Flags that
 * uct_ep_check does not know are refused if it does, and harmless if not. */
static void checks(cts_t *t)
{
    cts_entity_t *entity = cts_entity_open(cts_resource(t), NULL);
    cts_address_t address;
    bool refused;

    cts_log_allow();
    cts_address_get(entity, NULL, &address);
    refused = cts_has(entity, UCT_IFACE_FLAG_EP_CHECK) &&
              (uct_ep_check(cts_ep_open(entity, &address), 1, NULL) ==
               UCS_ERR_INVALID_PARAM);
    cts_emit(t, &refused, sizeof(refused));
}

PROBE(checks, 1);

static ucs_status_t count_message(void *arg, void *data, size_t length,
                                  unsigned flags)
{
    ++*(unsigned *)arg;
    return UCS_OK;
}

static size_t pack_word(void *destination, void *arg)
{
    memset(destination, 0, sizeof(uint64_t));
    return sizeof(uint64_t);
}

/* Asks only that the ranks connect, and that a message arrive each way if the
 * transport has messages. The cases judge the rest. */
static void traffic(cts_t *t)
{
    static const uint8_t id = 1;
    static unsigned arrived;

    if (!cts_op_supported(&cts_entity(t)->attr, CTS_AM_BCOPY)) {
        cts_emit(t, NULL, 0);
        return;
    }
    cts_log_allow();
    cts_check_ok("AM-04", uct_iface_set_am_handler(cts_entity(t)->iface, id,
                                                   count_message, &arrived, 0));
    cts_barrier(t);
    cts_await("AM-04", "await-accepted", "room for a message",
              uct_ep_am_bcopy(cts_ep(t), id, pack_word, NULL, 0) !=
                      UCS_ERR_NO_RESOURCE);
    cts_await("AM-04", "await-message", "a message", arrived > 0);
    cts_barrier(t);
    cts_emit(t, NULL, 0);
}

CTS_CASE(traffic, .area = "probe", .flags = CTS_INTERNAL);

static void diagnose(cts_t *t)
{
    const cts_registry_t *registry = cts_registry();

    for (size_t i = 0; i < registry->transport_count; ++i) {
        const cts_transport_t *transport = registry->transports[i];

        if ((transport->diagnose != NULL) &&
            cts_transport_covers(transport, cts_resource(t))) {
            transport->diagnose(t);
        }
    }
}

PROBE(diagnose, 2);

static void try_settings(cts_t *t, void *config, cts_settings_probe_t *probe,
                         char **keys)
{
    char *lines = cts_format("%s", cts_arguments(t)), *rest = lines;

    cts_config_keys(config, keys);
    for (size_t i = 0; (i < CTS_SETTINGS_MAX) && (rest[0] != '\0'); ++i) {
        const char *key   = strsep(&rest, "=");
        const char *value = strsep(&rest, "\n");

        if (probe->statuses[i] == UCS_ERR_NO_ELEM) {
            probe->statuses[i] =
                    cts_config_modify(cts_resource(t), config, key, value);
        }
    }
    free(lines);
}

/* The arguments are the settings, each a line of KEY=VALUE. */
static void settings(cts_t *t)
{
    cts_entity_params_t params = {.no_iface = true};
    cts_entity_t *entity       = cts_entity_open(cts_resource(t), &params);
    cts_settings_probe_t probe = {0};
    uct_md_config_t *md_config;
    char *keys = NULL;

    cts_log_allow();
    for (size_t i = 0; i < CTS_SETTINGS_MAX; ++i) {
        probe.statuses[i] = UCS_ERR_NO_ELEM;
    }
    try_settings(t, cts_entity_private(entity)->config, &probe, &keys);
    if (entity->md != NULL) {
        cts_check_ok("CFG-01", uct_md_config_read(entity->component, NULL, NULL,
                                                  &md_config));
        try_settings(t, md_config, &probe, &keys);
        uct_config_release(md_config);
    }
    CTS_COPY(probe.keys, (keys != NULL) ? keys : "");
    cts_emit(t, &probe, sizeof(probe));
    free(keys);
}

PROBE(settings, 1);
