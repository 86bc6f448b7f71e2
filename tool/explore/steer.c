#include "explore/search.h"

/* Which rank and which pair of endpoints plays each of the shape's, plus one.
 */
typedef struct casting {
    uint8_t ranks[CTS_SEQUENCE_RANKS];
    uint8_t pairs[CTS_SEQUENCE_EPS / 2];
} casting_t;

static bool cast(uint8_t *roles, size_t count, unsigned role, unsigned actor)
{
    for (size_t other = 0; other < count; ++other) {
        if ((roles[other] == actor + 1) && (other != role)) {
            return false;
        }
    }
    if (roles[role] == 0) {
        roles[role] = actor + 1;
    }
    return roles[role] == actor + 1;
}

static bool is_like_op(const cts_step_t *step, const cts_step_t *role)
{
    size_t bytes = step->length * CTS_MAX(step->count, 1);

    /* Shrinking prefers the first operation that fails, so a short message
     * stands for any; a large operation may also be many small ones. */
    return ((step->op == role->op) ||
            ((role->op == CTS_AM_SHORT) &&
             (cts_op_info(step->op)->op_type == CTS_AM))) &&
           (4 * (bytes + 8) >= role->length * CTS_MAX(role->count, 1));
}

static bool plays(const cts_step_t *step, const cts_step_t *role,
                  casting_t *casting)
{
    unsigned fields = cts_step_fields(role->kind);
    bool is_alike   = (fields & CTS_FIELD_OP) ?
                              (step->op != CTS_OP_NONE) &&
                                    is_like_op(step, role) &&
                                    ((role->kind != CTS_STEP_PENDING) ||
                                     (step->kind == role->kind)) :
                              step->kind == role->kind;

    return is_alike &&
           (!(fields & CTS_FIELD_EP) ||
            ((step->ep % 2 == role->ep % 2) &&
             cast(casting->pairs, sizeof(casting->pairs), role->ep / 2,
                  step->ep / 2))) &&
           (!(fields & CTS_FIELD_RANK) ||
            cast(casting->ranks, sizeof(casting->ranks), role->rank,
                 step->rank)) &&
           (!(fields & CTS_FIELD_PEER) ||
            cast(casting->ranks, sizeof(casting->ranks), role->peer,
                 step->peer));
}

/* Any step that waits progresses too, so the shape's own progress is no part of
 * what is looked for. */
static unsigned next_role(const cts_sequence_t *shape, unsigned role)
{
    while ((role < shape->count) &&
           (shape->steps[role].kind == CTS_STEP_PROGRESS)) {
        ++role;
    }
    return role;
}

static int find_from(const cts_sequence_t *sequence, unsigned first,
                     const cts_sequence_t *shape, unsigned role,
                     const casting_t *casting)
{
    bool creates  = cts_step_fields(shape->steps[role].kind) & CTS_FIELD_RANK;
    unsigned next = next_role(shape, role + 1);

    for (unsigned i = first; i < sequence->count; ++i) {
        casting_t tried = *casting;
        int end;

        if (!plays(&sequence->steps[i], &shape->steps[role], &tried)) {
            continue;
        }
        end = (next == shape->count) ?
                      (int)i :
                      find_from(sequence, i + 1, shape, next, &tried);
        /* A step that casts nobody does no better by coming later. */
        if ((end >= 0) || !creates) {
            return end;
        }
    }
    return -1;
}

int cts_find_shape(const cts_sequence_t *sequence, const cts_sequence_t *shape)
{
    unsigned first = next_role(shape, 0);

    return (first == shape->count) ?
                   -1 :
                   find_from(sequence, 0, shape, first, &(casting_t){0});
}

void cts_steer_around(const cts_resource_t *resource, cts_sequence_t *sequence,
                      const cts_sequence_t *shape)
{
    for (int end; (end = cts_find_shape(sequence, shape)) >= 0;) {
        cts_sequence_remove(sequence, end, 1);
        cts_model_mend(resource, sequence);
    }
}
