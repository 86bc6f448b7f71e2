/*
 * Ready-made series, which the cases of active messages, puts and gets share.
 */
#ifndef UCT_CTS_SWEEP_H
#define UCT_CTS_SWEEP_H

#include <uct-cts/core.h>

CTS_EXPORT_BEGIN

/* Whole series of the instance's operation: every length up to 9 KiB (66 KiB in
 * the full tier), contents that a pattern lacks, each number of entries, and
 * empty entries in each slot. */
void cts_sweep_lengths(cts_t *t);
void cts_sweep_contents(cts_t *t);
void cts_sweep_entries(cts_t *t);
void cts_sweep_empty_entries(cts_t *t);

/* How many operations make a long stream: past 2^16, and past 2^17 where a
 * call is cheap. */
#define CTS_LONG_COUNT_MAX (CTS_BIT(17) + 4096)
size_t cts_long_count(const cts_t *t);

#ifndef CTS_FRAMEWORK
#define cts_sweep_lengths(...)  CTS_AT(cts_sweep_lengths(__VA_ARGS__))
#define cts_sweep_contents(...) CTS_AT(cts_sweep_contents(__VA_ARGS__))
#define cts_sweep_entries(...)  CTS_AT(cts_sweep_entries(__VA_ARGS__))
#define cts_sweep_empty_entries(...) \
    CTS_AT(cts_sweep_empty_entries(__VA_ARGS__))
#endif

CTS_EXPORT_END
#endif
