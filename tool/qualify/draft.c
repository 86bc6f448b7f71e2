#include "qualify/draft.h"

#include "model/registry.h"
#include "qualify/soak.h"

#include <stdlib.h>
#include <string.h>

static bool same_folder(const char *file, const char *other)
{
    size_t length = strrchr(file, '/') - file + 1;

    return (strncmp(file, other, length) == 0) &&
           (strchr(other + length, '/') == NULL);
}

static bool same_file(const char *file, const char *other)
{
    return strcmp(file, other) == 0;
}

/* Prints the skip's row for each case that is `near` it; false if none is. */
static bool print_skip_near(const cts_site_t *skip,
                            bool (*near)(const char *file, const char *other))
{
    const cts_registry_t *registry = cts_registry();
    bool found                     = false;

    for (size_t i = 0; i < registry->case_count; ++i) {
        const cts_case_t *test_case = registry->cases[i];

        if (!(test_case->flags & CTS_INTERNAL) &&
            near(skip->file, test_case->file)) {
            printf("skip %s/%s,%s\n", test_case->area, test_case->name,
                   skip->id);
            found = true;
        }
    }
    return found;
}

/* A cts_skip() is allowed to the cases of its file. In a file of helpers it is
 * allowed to those of the folder, and in the framework to all. */
static void print_skips(void)
{
    const cts_site_t *site;

    for (size_t i = 0; (site = cts_site_at(i)) != NULL; ++i) {
        if (site->is_skip && !print_skip_near(site, same_file) &&
            !print_skip_near(site, same_folder)) {
            printf("skip *,%s\n", site->id);
        }
    }
}

static void print_row(const cts_case_t *test_case, cts_op_t op,
                      const char *param, bool ipv6)
{
    char *stem            = cts_case_stem(test_case, op, param);
    char *needs           = cts_needs_spell(test_case, op, ipv6);
    const char *separator = " transport=";

    printf("%s%s,kind=%s%s%s", stem, ipv6 ? "/ipv6" : "",
           (test_case->resource_type == CTS_RESOURCE_CM) ? "cm" : "iface",
           (test_case->flags & CTS_FULL_TIER) ? " tier=full" : "",
           (test_case->flags & CTS_ACROSS_HOSTS) ? " hosts=several" : "");
    CTS_FOR_WORDS (glob, test_case->transports) {
        printf("%s%s", separator, glob);
        separator = "|";
    }
    printf("%s%s\n", needs,
           (test_case->each & CTS_EACH_GPU_MEMORY) ? " gpu" :
           (test_case->flags & CTS_NEEDS_GPU)      ? " gpu_memory" :
                                                     "");
    free(needs);
    free(stem);
}

static void print_instance(const cts_case_t *test_case, cts_op_t op,
                           const char *param)
{
    print_row(test_case, op, param, false);
    if (test_case->each & CTS_EACH_IP_VERSION) {
        print_row(test_case, op, param, true);
    }
}

static void print_case(const cts_case_t *test_case)
{
    uint64_t ops = test_case->each & CTS_EACH_OP;

    CTS_FOR_WORDS (id, test_case->needs.also) {
        printf("skip %s/%s,%s\n", test_case->area, test_case->name, id);
    }
    for (cts_op_t op = CTS_OP_NONE; op < CTS_OP_LAST; ++op) {
        if ((op == CTS_OP_NONE) ? (ops != 0) : !(ops & CTS_BIT(op))) {
            continue;
        }
        if (test_case->params == NULL) {
            print_instance(test_case, op, "");
        }
        CTS_FOR_WORDS (param, test_case->params) {
            print_instance(test_case, op, param);
        }
    }
}

void cts_draft_print(void)
{
    const cts_registry_t *registry = cts_registry();

    for (size_t i = 0; i < registry->case_count; ++i) {
        if (!(registry->cases[i]->flags & CTS_INTERNAL)) {
            print_case(registry->cases[i]);
        }
    }
    for (const cts_soak_part_t *p = cts_soak_parts; p->name != NULL; ++p) {
        printf("%s,kind=iface\n", p->name);
    }
    print_skips();
}

void cts_plan_restrict(cts_plan_t *plan, const cts_case_list_t *list)
{
    size_t kept = 0;

    for (size_t i = 0; i < plan->count; ++i) {
        cts_entry_t *entry = &plan->entries[i];
        char *stem         = cts_case_stem(entry->test_case, entry->instance.op,
                                           entry->instance.param);

        if (json_object_get(list->needs, stem) != NULL) {
            plan->entries[kept++] = *entry;
        } else {
            free(entry->name);
            free(entry->skip);
        }
        free(stem);
    }
    plan->count = kept;
}
