/*
 * All that has registered itself: cases, needs, rules, known defects and
 * transports, from the suite and from plugins.
 */
#ifndef CTS_REGISTRY_H
#define CTS_REGISTRY_H

#include "util/util.h"

#include <uct-cts/catalog.h>

CTS_EXPORT_BEGIN

#define CTS_DEFECTS_MAX 4096

typedef struct cts_registry {
    cts_case_t **cases; /* By area, file and line */
    size_t case_count;
    const cts_need_t **needs;
    size_t need_count;
    const cts_rule_t **rules;
    size_t rule_count;
    const cts_defect_t **defects;
    size_t defect_count;
    const cts_transport_t **transports;
    size_t transport_count;
} cts_registry_t;

const cts_registry_t *cts_registry(void);

/* Dies if the file cannot be loaded, or was built for another suite or UCX. */
void cts_plugin_load(const char *path);

/* Dies if an entry is incomplete or too long, if it or a check names an unknown
 * rule or need, or if a name is taken. */
void cts_registry_validate(void);

/* Each gives NULL if there is none. */
const cts_case_t *cts_case_find(const char *area, const char *name);
const cts_need_t *cts_need_find(const char *id);
const cts_rule_t *cts_rule_find(const char *id);
const cts_site_t *cts_site_at(size_t index); /* The checks and skips */
const cts_variant_t *cts_variant_at(const cts_resource_t *resource,
                                    size_t index);

/* Never NULL, but it may be empty. */
const cts_setting_t *cts_failure_config(const cts_resource_t *resource);

bool cts_transport_covers(const cts_transport_t *transport,
                          const cts_resource_t *resource);

const char *cts_status_name(cts_status_t status);

/* NULL unless the transport replaces uct_md_mkey_pack(). */
cts_key_packer_t cts_key_packer_of(const cts_resource_t *resource);

CTS_EXPORT_END
#endif
