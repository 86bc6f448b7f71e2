/*
 * Spells what a case needs as words, such as "put_zcopy am_short|am_bcopy
 * peer", and evaluates them. The planner does so on an instance, and a
 * qualification on the manifest's record of a resource.
 */
#ifndef CTS_NEEDS_H
#define CTS_NEEDS_H

#include "model/finding.h"

#include <uct-cts/case.h>

CTS_EXPORT_BEGIN

/* For free(): the needs that a manifest can show, each after a space. That
 * leaves out `.needs.also`. */
char *cts_needs_spell(const cts_case_t *test_case, cts_op_t op, bool ipv6);

/* Copies the first word that is not met into `unmet`, or gives false if all are
 * met. "a|b" is met if `has` accepts either. */
bool cts_needs_find_unmet(const char *words,
                          bool (*has)(const void *arg, const char *name),
                          const void *arg, char unmet[CTS_WORD_MAX]);

/* Whether the resource has the capability or operation of this name. */
bool cts_resource_has_named(const cts_resource_t *resource, const char *name);

/* For free(): why the instance is skipped, or NULL. Sets the skip's id. */
char *cts_needs_unmet(const cts_case_t *test_case,
                      const cts_instance_t *instance,
                      char id[CTS_FINDING_ID_MAX]);

CTS_EXPORT_END
#endif
