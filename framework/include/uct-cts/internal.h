/*
 * For the cases with CTS_INTERNAL, which a subcommand starts in order to learn
 * or measure something.
 */
#ifndef UCT_CTS_INTERNAL_H
#define UCT_CTS_INTERNAL_H

#include <uct-cts/core.h>
#include <uct-cts/process.h>

CTS_EXPORT_BEGIN

/* The text that the subcommand passed, and whether the user gave --verbose. */
const char *cts_arguments(const cts_t *t);
bool cts_verbose(const cts_t *t);

/* Hands the subcommand a record of at most CTS_OOB_MAX bytes. */
void cts_emit(cts_t *t, const void *data, size_t length);

/* Frees the memory that is kept for later buffers. It grows with the most that
 * were ever in use at once, which would look like a leak. */
void cts_release_idle_memory(cts_entity_t *entity);

/* The judgement of cts_check_steady(), on samples that the caller took over
 * `rounds` rounds. The heap may grow by `heap_slack` bytes between two. */
void cts_check_growth(const char *rule, const cts_usage_t *usages, size_t count,
                      size_t heap_slack, unsigned rounds);

CTS_EXPORT_END
#endif
