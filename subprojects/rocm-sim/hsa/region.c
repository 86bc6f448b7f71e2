/* The table of all memory that the runtime knows. */
#include "sim.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>

typedef struct entry {
    sim_region_t region;
    TAILQ_ENTRY(entry) link;
} entry_t;

/* Never held across malloc() or free(): UCX hooks the system calls under them,
 * and its hooks call back into the runtime. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static TAILQ_HEAD(, entry) entries = TAILQ_HEAD_INITIALIZER(entries);

static entry_t *starting_at(const void *address, hsa_amd_pointer_type_t type)
{
    entry_t *entry;

    TAILQ_FOREACH (entry, &entries, link) {
        if ((entry->region.address == address) &&
            (entry->region.type == type)) {
            break;
        }
    }
    return entry;
}

void sim_region_add(const sim_region_t *region)
{
    entry_t *fresh = malloc(sizeof(*fresh)), *old;

    if (fresh == NULL) {
        sim_die("out of memory");
    }
    fresh->region       = *region;
    fresh->region.users = 1;

    pthread_mutex_lock(&lock);
    old = starting_at(region->address, region->type);
    if (old == NULL) {
        TAILQ_INSERT_TAIL(&entries, fresh, link);
        fresh = NULL;
    } else {
        ++old->region.users;
        if (old->region.length < region->length) {
            old->region.length = region->length;
        }
    }
    pthread_mutex_unlock(&lock);
    free(fresh);
}

bool sim_region_remove(const void *address, hsa_amd_pointer_type_t type,
                       sim_region_t *removed)
{
    entry_t *entry, *unused = NULL;
    bool found;

    pthread_mutex_lock(&lock);
    entry = starting_at(address, type);
    found = entry != NULL;
    if (found) {
        *removed = entry->region;
        if (--entry->region.users == 0) {
            TAILQ_REMOVE(&entries, entry, link);
            unused = entry;
        }
    }
    pthread_mutex_unlock(&lock);
    free(unused);
    return found;
}

/* A lock can outlive its host memory, whose address an allocation then gets;
 * so locks are searched apart. */
static bool search(uintptr_t address, size_t length, bool locked,
                   sim_region_t *found)
{
    entry_t *entry;

    pthread_mutex_lock(&lock);
    TAILQ_FOREACH (entry, &entries, link) {
        const sim_region_t *region = &entry->region;
        size_t offset              = address - (uintptr_t)region->address;

        if (((region->type == HSA_EXT_POINTER_TYPE_LOCKED) == locked) &&
            (offset < region->length) && (length <= region->length - offset)) {
            *found = *region;
            break;
        }
    }
    pthread_mutex_unlock(&lock);
    return entry != NULL;
}

bool sim_region_find(const void *address, size_t length, sim_region_t *found)
{
    return search((uintptr_t)address, length, false, found) ||
           search((uintptr_t)address & ~SIM_LOCKED_BIT, length, true, found);
}

char *sim_reach(const void *address, size_t length)
{
    uintptr_t plain = (uintptr_t)address & ~SIM_LOCKED_BIT;
    sim_region_t region;

    if (!search(plain, length, plain != (uintptr_t)address, &region)) {
        return NULL;
    }
    return region.backing + (plain - (uintptr_t)region.address);
}
