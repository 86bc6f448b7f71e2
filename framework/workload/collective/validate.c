/*
 * Fills the inputs of a collective and checks its results, both on the host.
 * A reduction gets its inputs from cts_reduction_input(). Any other collective
 * gets a pattern for each rank.
 */
#include "workload/collective/team.h"

#include <uct-cts/internal.h>
#include <uct-cts/ranks.h>

#define CHUNK_SIZE   (16 * CTS_KIB)
#define VALUES_SHOWN ((size_t)64)
#define VALUE_MAX    32

/* In place of a rank: the reduction of all the inputs. */
#define REDUCED UINT32_MAX

typedef struct tally {
    size_t wrong;
    size_t index; /* Of the first wrong element */
    cts_origin_t origin;
    uint8_t found[sizeof(cts_number_t)];
    uint8_t expected[sizeof(cts_number_t)];
} tally_t;

static void generate(const cts_coll_t *coll, unsigned rank, void *data,
                     size_t first, size_t count)
{
    const cts_coll_params_t *p = &coll->shape.params;
    cts_reduction_spec_t spec  = {p->type, p->reduction, coll->shape.ranks,
                                  coll->seed};
    size_t size                = cts_type_size(p->type);

    if (rank == REDUCED) {
        cts_reduction_result(&spec, data, first, count);
    } else if (cts_collective_reduces(p->collective)) {
        cts_reduction_input(&spec, rank, data, first, count);
    } else {
        cts_pattern_fill(data, count * size, cts_mix(coll->seed, rank),
                         first * size);
    }
}

static void print_values(const cts_coll_t *coll, const cts_part_t *part,
                         const char *what, cts_span_t span)
{
    cts_type_t type = coll->shape.params.type;
    size_t size = cts_type_size(type), count = span.length / size;
    char line[VALUES_SHOWN * VALUE_MAX] = "", *end = line;
    uint8_t element[sizeof(cts_number_t)];

    if (!cts_instance(part->ctx->t)->print_values || (count == 0)) {
        return;
    }
    for (size_t i = 0; i < CTS_MIN(count, VALUES_SHOWN); ++i) {
        span.memory->copy(element, span.data + (i * size), size);
        *end++ = ' ';
        cts_element_format(type, element, end, VALUE_MAX - 2);
        end += strlen(end);
    }
    printf("%s: rank %u %s:%s%s\n", coll->name, part->ctx->rank, what, line,
           (count > VALUES_SHOWN) ? " ..." : "");
}

void cts_coll_prepare(cts_coll_t *coll, uint64_t seed)
{
    size_t size = cts_type_size(coll->shape.params.type);
    uint8_t host_copy[CHUNK_SIZE];

    coll->seed = seed;
    for (unsigned i = cts_local_ranks(coll->team->t); i-- > 0;) {
        const cts_part_t *part = cts_coll_enter(coll, i, "prepare");
        cts_span_t input       = part->input;

        for (unsigned n = 0; n < part->taken_count; ++n) {
            cts_span_wipe(part->taken[n]);
        }
        for (size_t done = 0; done < input.length; done += CHUNK_SIZE) {
            size_t length = CTS_MIN(CHUNK_SIZE, input.length - done);

            generate(coll, part->ctx->rank, host_copy, done / size,
                     length / size);
            input.memory->copy(input.data + done, host_copy, length);
        }
        print_values(coll, part, "input", input);
    }
}

/* Compares the elements of a span from `index` on with those of an origin. */
static void compare(const cts_coll_t *coll, cts_span_t span, size_t index,
                    cts_origin_t origin, tally_t *tally)
{
    size_t size = cts_type_size(coll->shape.params.type);
    uint8_t found[CHUNK_SIZE], expected[CHUNK_SIZE];

    for (size_t done = 0, count; done < origin.extent.count; done += count) {
        count = CTS_MIN(CHUNK_SIZE / size, origin.extent.count - done);
        span.memory->copy(found, span.data + ((index + done) * size),
                          count * size);
        generate(coll, origin.rank, expected, origin.extent.start + done,
                 count);
        if (memcmp(found, expected, count * size) == 0) {
            continue;
        }
        for (size_t i = 0; i < count; ++i) {
            if ((memcmp(&found[i * size], &expected[i * size], size) != 0) &&
                (tally->wrong++ == 0)) {
                tally->index  = index + done + i;
                tally->origin = origin;
                memcpy(tally->found, &found[i * size], size);
                memcpy(tally->expected, &expected[i * size], size);
            }
        }
    }
}

static tally_t compare_output(const cts_coll_t *coll, const cts_part_t *part)
{
    size_t count  = cts_shape_output_count(&coll->shape, part->ctx->rank);
    tally_t tally = {0};

    for (size_t index = 0; index < count;) {
        cts_origin_t origin =
                cts_shape_origin(&coll->shape, part->ctx->rank, index);

        if (cts_collective_reduces(coll->shape.params.collective)) {
            origin.rank = REDUCED;
        }
        compare(coll, part->output, index, origin, &tally);
        index += origin.extent.count;
    }
    return tally;
}

/* All of the input that the output does not share its memory with. */
static tally_t compare_input(const cts_coll_t *coll, const cts_part_t *part)
{
    size_t size  = cts_type_size(coll->shape.params.type);
    size_t count = part->input.length / size, start = count, end = count;
    unsigned rank = part->ctx->rank;
    tally_t tally = {0};

    if (coll->shape.params.in_place) {
        if (part->output.length >= part->input.length) {
            return tally;
        }
        start = (part->output.data - part->input.data) / size;
        end   = start + (part->output.length / size);
    }
    compare(coll, part->input, 0, (cts_origin_t){rank, {0, start}}, &tally);
    compare(coll, part->input, end, (cts_origin_t){rank, {end, count - end}},
            &tally);
    return tally;
}

static void require_right(const cts_coll_t *coll, const char *what,
                          cts_span_t span, const tally_t *tally)
{
    cts_type_t type = coll->shape.params.type;
    char found[VALUE_MAX], expected[VALUE_MAX], source[VALUE_MAX] = "";

    if (tally->wrong == 0) {
        return;
    }
    cts_element_format(type, tally->found, found, sizeof(found));
    cts_element_format(type, tally->expected, expected, sizeof(expected));
    if (tally->origin.rank != REDUCED) {
        snprintf(source, sizeof(source), ", from rank %u", tally->origin.rank);
    }
    cts_fail(NULL, "wrong-elements",
             "%zu of %zu %s elements are wrong; element %zu%s, is %s, not %s",
             tally->wrong, span.length / cts_type_size(type), what,
             tally->index, (source[0] != '\0') ? source : ", the first", found,
             expected);
}

static void check_guards(const cts_part_t *part)
{
    for (unsigned n = 0; n < part->taken_count; ++n) {
        cts_heap_check(part->ctx->heap, part->taken[n]);
    }
}

size_t cts_coll_count_wrong(cts_coll_t *coll)
{
    size_t wrong = 0;

    for (unsigned i = cts_local_ranks(coll->team->t); i-- > 0;) {
        const cts_part_t *part = cts_coll_enter(coll, i, "validate");

        print_values(coll, part, "output", part->output);
        wrong += compare_output(coll, part).wrong;
        check_guards(part);
    }
    return wrong;
}

void cts_coll_validate(cts_coll_t *coll)
{
    for (unsigned i = cts_local_ranks(coll->team->t); i-- > 0;) {
        const cts_part_t *part = cts_coll_enter(coll, i, "validate");
        tally_t output         = compare_output(coll, part);
        tally_t input          = compare_input(coll, part);

        print_values(coll, part, "output", part->output);
        require_right(coll, "output", part->output, &output);
        require_right(coll, "input", part->input, &input);
        check_guards(part);
        if (cts_verbose(part->ctx->t) && (part->ctx->rank == 0)) {
            printf("%s: right\n", coll->name);
        }
    }
}
