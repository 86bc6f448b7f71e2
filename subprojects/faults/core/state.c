/* Storage that belongs to a handle, in a hash table. */
#include "core/core.h"

#include <stddef.h>

#define BUCKET_BITS 10

typedef struct entry {
    struct entry *link;
    const void *owner;
    const void *handle;
    max_align_t data[];
} entry_t;

static entry_t *buckets[1 << BUCKET_BITS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static entry_t **bucket_of(const void *handle)
{
    uint64_t hash = (uintptr_t)handle * UINT64_C(0x9e3779b97f4a7c15);

    return &buckets[hash >> (64 - BUCKET_BITS)];
}

static entry_t *find(const void *owner, const void *handle)
{
    entry_t *entry = *bucket_of(handle);

    while ((entry != NULL) &&
           ((entry->owner != owner) || (entry->handle != handle))) {
        entry = entry->link;
    }
    return entry;
}

bool fault_has_state(const void *owner, const void *handle)
{
    bool found;

    pthread_mutex_lock(&lock);
    found = find(owner, handle) != NULL;
    pthread_mutex_unlock(&lock);
    return found;
}

void *fault_state(const void *owner, const void *handle, size_t size)
{
    entry_t *entry;

    pthread_mutex_lock(&lock);
    entry = find(owner, handle);
    if (entry == NULL) {
        entry              = fault_alloc(sizeof(*entry) + size);
        entry->owner       = owner;
        entry->handle      = handle;
        entry->link        = *bucket_of(handle);
        *bucket_of(handle) = entry;
    }
    pthread_mutex_unlock(&lock);
    return entry->data;
}

void fault_forget(const void *handle)
{
    entry_t **place = bucket_of(handle);

    pthread_mutex_lock(&lock);
    while (*place != NULL) {
        entry_t *entry = *place;

        if (entry->handle == handle) {
            *place = entry->link;
            free(entry);
        } else {
            place = &entry->link;
        }
    }
    pthread_mutex_unlock(&lock);
}
