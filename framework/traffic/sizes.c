#include "traffic/sizes.h"

#include "rank/rank.h"

#include <stdlib.h>

#define QUICK_MAX    (CTS_MIB + 257)
#define FULL_MAX     ((64 * CTS_MIB) + 257)
#define EVERY_SIZE   17
#define SEEDED_SIZES 12

typedef struct choice {
    const cts_limits_t *limits;
    size_t *sizes;
    size_t count;
} choice_t;

static void add(choice_t *choice, size_t size)
{
    if ((size >= choice->limits->min) && (size <= choice->limits->max)) {
        *CTS_APPEND(choice->sizes, choice->count) = size;
    }
}

static void add_boundary(choice_t *choice, size_t boundary)
{
    add(choice, boundary - 1);
    add(choice, boundary);
    add(choice, boundary + 1);
}

static int compare_sizes(const void *left, const void *right)
{
    size_t a = *(const size_t *)left, b = *(const size_t *)right;

    return (a > b) - (a < b);
}

size_t *cts_sizes_choose(const cts_limits_t *limits,
                         const uct_iface_attr_t *attr, uint64_t seed,
                         size_t *count)
{
    choice_t choice = {.limits = limits};
    size_t span     = limits->max - limits->min;

    for (size_t size = 0; size <= EVERY_SIZE; ++size) {
        add(&choice, size);
    }
    for (size_t power = 32; (power != 0) && (power - 1 <= limits->max);
         power *= 2) {
        add_boundary(&choice, power);
    }
    add_boundary(&choice, limits->min);
    add_boundary(&choice, limits->max);
    add_boundary(&choice, limits->max_header);
    for (cts_op_t op = CTS_AM_SHORT; op <= CTS_GET_ZCOPY; ++op) {
        if (cts_op_supported(attr, op)) {
            add_boundary(&choice, cts_op_limits(attr, op).max);
        }
    }
    for (unsigned i = 0; i < SEEDED_SIZES; ++i) {
        add(&choice, limits->min + cts_random_in(&seed, 0, span >> i));
    }

    *count = 0;
    if (choice.count > 0) {
        qsort(choice.sizes, choice.count, sizeof(size_t), compare_sizes);
    }
    for (size_t i = 0; i < choice.count; ++i) {
        if ((i == 0) || (choice.sizes[i] != choice.sizes[i - 1])) {
            choice.sizes[(*count)++] = choice.sizes[i];
        }
    }
    return choice.sizes;
}

cts_limits_t cts_limits(const cts_t *t)
{
    cts_limits_t limits = cts_op_limits(&t->entity->attr, cts_op(t));
    size_t cap          = t->instance.full_tier ? FULL_MAX : QUICK_MAX;

    limits.max = CTS_MIN(limits.max, CTS_MAX(cap, limits.min));
    return limits;
}

bool cts_size_at(cts_t *t, size_t index, size_t *length)
{
    if (t->sizes == NULL) {
        cts_limits_t limits = cts_limits(t);

        t->sizes = cts_sizes_choose(&limits, &t->entity->attr, cts_seed(t),
                                    &t->size_count);
        cts_check(
                "IFACE-05", "no-valid-length", t->size_count > 0,
                "no length lies between the minimum, %zu, and the maximum, %zu",
                limits.min, limits.max);
    }
    if (index == t->size_count) {
        cts_context_clear();
        return false;
    }
    /* Length 0 comes last: a transport that dies of it then hides nothing. */
    *length = t->sizes[(index + (t->sizes[0] == 0)) % t->size_count];
    cts_context("length %zu", *length);
    return true;
}

cts_region_t *cts_region(cts_t *t, cts_role_t owner)
{
    /* The spare bytes leave the longest transfer a choice of offsets. */
    return cts_region_sized(t, owner, cts_limits(t).max + (2 * CTS_GUARD_SIZE));
}
