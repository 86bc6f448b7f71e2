#include "report/terminal.h"

#include <stdlib.h>
#include <string.h>

#define CELL_MAX 96

/* Resources beyond this width go into another table below. */
#define LINE_WIDTH 110

typedef struct names {
    const char **items;
    size_t count;
} names_t;

static void add_name(names_t *names, const char *name)
{
    for (size_t i = 0; i < names->count; ++i) {
        if (strcmp(names->items[i], name) == 0) {
            return;
        }
    }
    *CTS_APPEND(names->items, names->count) = name;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static int format_cell(char *text, const cts_tally_t *tally,
                       const char *resource, const char *area)
{
    cts_counts_t counts = {0};
    size_t failed, known;
    int length;

    for (size_t i = 0; i < tally->cell_count; ++i) {
        if ((strcmp(tally->cells[i].resource, resource) == 0) &&
            (strcmp(tally->cells[i].area, area) == 0)) {
            counts = tally->cells[i].counts;
        }
    }
    failed = cts_counts_failed(&counts, false);
    known  = counts.of[CTS_KNOWN];
    if (cts_counts_passed(&counts) + failed + known == 0) {
        return sprintf(text, "-");
    }

    length = sprintf(text, "%zu", counts.of[CTS_PASS]);
    if (counts.of[CTS_WARN] > 0) {
        length += sprintf(text + length, " %zuw", counts.of[CTS_WARN]);
    }
    if (known > 0) {
        length += sprintf(text + length, " %zuk", known);
    }
    if (counts.of[CTS_SKIP] > 0) {
        length += sprintf(text + length, " %zus", counts.of[CTS_SKIP]);
    }
    if (failed > 0) {
        length += sprintf(text + length, " %zu FAILED", failed);
    }
    return length;
}

static int column_width(const cts_tally_t *tally, const char *resource,
                        const names_t *areas)
{
    int width = (int)strlen(resource);
    char text[CELL_MAX];

    for (size_t a = 0; a < areas->count; ++a) {
        int length = format_cell(text, tally, resource, areas->items[a]);

        width = CTS_MAX(width, length);
    }
    return width;
}

/* Prints as many of the resources as fit, and tells how many. */
static size_t print_block(const cts_tally_t *tally, const char *prefix,
                          const names_t *areas, const names_t *resources)
{
    int *widths = cts_alloc(resources->count * sizeof(int)), left = 0, used;
    size_t count = 0;
    char text[CELL_MAX];

    for (size_t a = 0; a < areas->count; ++a) {
        left = CTS_MAX(left, (int)strlen(areas->items[a]));
    }
    printf("%s%*s", prefix, left, "");
    for (used = left; count < resources->count; ++count) {
        widths[count] = 2 + column_width(tally, resources->items[count], areas);
        used += widths[count];
        if ((used > LINE_WIDTH) && (count > 0)) {
            break;
        }
        printf("%*s", widths[count], resources->items[count]);
    }
    for (size_t a = 0; a < areas->count; ++a) {
        printf("\n%s%-*s", prefix, left, areas->items[a]);
        for (size_t r = 0; r < count; ++r) {
            format_cell(text, tally, resources->items[r], areas->items[a]);
            printf("%*s", widths[r], text);
        }
    }
    putchar('\n');
    free(widths);
    return count;
}

void cts_print_table(const cts_tally_t *tally, const char *prefix)
{
    names_t areas = {0}, resources = {0};

    if (tally->cell_count == 0) {
        return;
    }
    for (size_t i = 0; i < tally->cell_count; ++i) {
        add_name(&areas, tally->cells[i].area);
        add_name(&resources, tally->cells[i].resource);
    }
    qsort(areas.items, areas.count, sizeof(char *), compare_names);
    for (size_t done = 0; done < resources.count;) {
        names_t rest = {resources.items + done, resources.count - done};

        done += print_block(tally, prefix, &areas, &rest);
    }
    printf("%s(cases passed; w: warnings; k: known failures; s: skipped; -: "
           "none could run)\n",
           prefix);
    free(areas.items);
    free(resources.items);
}
