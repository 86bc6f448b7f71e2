#include "explore/search.h"

/* Maps the shape's ranks and endpoint pairs to those of the sequence. An entry
 * is the number plus one, or 0 while it is not mapped. */
typedef struct mapping {
    uint8_t ranks[CTS_SEQUENCE_RANKS];
    uint8_t pairs[CTS_SEQUENCE_EPS / 2];
} mapping_t;

static bool map_number(uint8_t *map, size_t count, unsigned wanted,
                       unsigned actual)
{
    for (size_t other = 0; other < count; ++other) {
        if ((map[other] == actual + 1) && (other != wanted)) {
            return false;
        }
    }
    if (map[wanted] == 0) {
        map[wanted] = actual + 1;
    }
    return map[wanted] == actual + 1;
}

static bool is_like_op(const cts_step_t *step, const cts_step_t *wanted)
{
    size_t bytes = step->length * CTS_MAX(step->count, 1);

    /* Shrinking prefers the first operation that fails, so a short message
     * stands for any; a large operation may also be many small ones. */
    return ((step->op == wanted->op) ||
            ((wanted->op == CTS_AM_SHORT) &&
             (cts_op_info(step->op)->op_type == CTS_AM))) &&
           (4 * (bytes + 8) >= wanted->length * CTS_MAX(wanted->count, 1));
}

static bool matches(const cts_step_t *step, const cts_step_t *wanted,
                    mapping_t *mapping)
{
    unsigned fields = cts_step_fields(wanted->kind);
    bool is_alike   = (fields & CTS_FIELD_OP) ?
                              (step->op != CTS_OP_NONE) &&
                                    is_like_op(step, wanted) &&
                                    ((wanted->kind != CTS_STEP_PENDING) ||
                                     (step->kind == wanted->kind)) :
                              step->kind == wanted->kind;

    return is_alike &&
           (!(fields & CTS_FIELD_EP) ||
            ((step->ep % 2 == wanted->ep % 2) &&
             map_number(mapping->pairs, sizeof(mapping->pairs), wanted->ep / 2,
                        step->ep / 2))) &&
           (!(fields & CTS_FIELD_RANK) ||
            map_number(mapping->ranks, sizeof(mapping->ranks), wanted->rank,
                       step->rank)) &&
           (!(fields & CTS_FIELD_PEER) ||
            map_number(mapping->ranks, sizeof(mapping->ranks), wanted->peer,
                       step->peer));
}

/* The shape's progress steps need no match, since every step that waits also
 * calls progress. */
static unsigned skip_progress(const cts_sequence_t *shape, unsigned wanted)
{
    while ((wanted < shape->count) &&
           (shape->steps[wanted].kind == CTS_STEP_PROGRESS)) {
        ++wanted;
    }
    return wanted;
}

static int find_from(const cts_sequence_t *sequence, unsigned first,
                     const cts_sequence_t *shape, unsigned wanted,
                     const mapping_t *mapping)
{
    bool creates  = cts_step_fields(shape->steps[wanted].kind) & CTS_FIELD_RANK;
    unsigned next = skip_progress(shape, wanted + 1);

    for (unsigned i = first; i < sequence->count; ++i) {
        mapping_t tried = *mapping;
        int end;

        if (!matches(&sequence->steps[i], &shape->steps[wanted], &tried)) {
            continue;
        }
        end = (next == shape->count) ?
                      (int)i :
                      find_from(sequence, i + 1, shape, next, &tried);
        /* A later match can help only if it maps the ranks differently. */
        if ((end >= 0) || !creates) {
            return end;
        }
    }
    return -1;
}

int cts_find_shape(const cts_sequence_t *sequence, const cts_sequence_t *shape)
{
    unsigned first = skip_progress(shape, 0);

    return (first == shape->count) ?
                   -1 :
                   find_from(sequence, 0, shape, first, &(mapping_t){0});
}

void cts_exclude_shape(const cts_resource_t *resource, cts_sequence_t *sequence,
                       const cts_sequence_t *shape)
{
    for (int end; (end = cts_find_shape(sequence, shape)) >= 0;) {
        cts_sequence_remove(sequence, end, 1);
        cts_model_remove_illegal(resource, sequence);
    }
}
