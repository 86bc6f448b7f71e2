/*
 * Digests by which a qualification shows that one of its files was edited. They
 * are no signatures: whoever has this source can make new ones.
 */
#ifndef CTS_SEAL_H
#define CTS_SEAL_H

#include "results/json.h"

/* It leaves out real numbers and the order of members, because both depend on
 * the release of jansson that wrote the file. */
uint64_t cts_digest(const json_t *value);

/* The member "seal" of an object is the digest of its other members. */
void cts_seal(json_t *object);
bool cts_is_sealed(json_t *object);

/* The last line of a page is the hash of the others. */
void cts_seal_page(const char *path);
bool cts_page_is_sealed(const char *path);

#endif
