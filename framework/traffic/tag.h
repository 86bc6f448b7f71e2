/* The iov entries that tag sends and receives both use. */
#ifndef CTS_TRAFFIC_TAG_H
#define CTS_TRAFFIC_TAG_H

#include <uct-cts/tag.h>

void cts_tag_entries_create(cts_t *t, cts_tag_entries_t *entries, size_t length,
                            size_t max_iov, bool remote, uint64_t seed);
void cts_tag_entries_list(const cts_tag_entries_t *entries, uct_iov_t *iov);

#endif
