/*
 * A run can be split into shards, whose results are then merged. The shard of a
 * case depends on its name alone, less the device. So it stays the same on
 * another host, and when cases are added.
 */
#ifndef CTS_SHARDS_H
#define CTS_SHARDS_H

#include "results/results.h"

#define CTS_SHARDS_MAX 1000

/* A count of 0 stands for the whole run. */
typedef struct cts_shard {
    unsigned index; /* From 1 */
    unsigned count;
} cts_shard_t;

uint64_t cts_shard_hash(const char *name);
bool cts_shard_has(cts_shard_t shard, const char *name);

/* The shard that a results file holds. */
cts_shard_t cts_shard_read(const json_t *head);

/* Writes the results.json of the whole run. It is marked as incomplete, with a
 * note, if a shard is missing or had stopped early. Dies before it writes if
 * the folders are not the shards of one run. */
void cts_shards_merge(char **folders, const char *output);

#endif
