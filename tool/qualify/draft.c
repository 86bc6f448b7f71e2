#include "qualify/draft.h"

#include "model/registry.h"
#include "qualify/soak.h"

#include <stdlib.h>
#include <string.h>

static void print_row(const char *name, const char *needs,
                      const cts_case_t *test_case)
{
    json_t *row = json_pack("{ss ss}", "name", name, "needs", needs);

    if (test_case != NULL) {
        json_object_set_new(row, "file", cts_json_text(test_case->file));
        json_object_set_new(row, "unmet",
                            json_boolean(test_case->unmet != NULL));
        json_object_set_new(row, "config",
                            json_boolean((test_case->config != NULL) ||
                                         (test_case->prepare != NULL)));
    }
    json_dumpf(row, stdout, 0);
    putchar('\n');
    json_decref(row);
}

static void write_scope(FILE *text, const cts_case_t *test_case)
{
    const char *separator = " transport=";

    fprintf(text, "kind=%s%s%s",
            (test_case->resource_type == CTS_RESOURCE_CM) ? "cm" : "iface",
            (test_case->flags & CTS_FULL_TIER) ? " tier=full" : "",
            (test_case->flags & CTS_ACROSS_HOSTS) ? " hosts=several" : "");
    CTS_FOR_WORDS (glob, test_case->transports) {
        fprintf(text, "%s%s", separator, glob);
        separator = "|";
    }
}

static char *spell_needs(const cts_case_t *test_case, cts_op_t op, bool ipv6)
{
    char *words = cts_needs_spell(test_case, op, ipv6), *needs;
    size_t size;
    FILE *text = open_memstream(&needs, &size);

    write_scope(text, test_case);
    fputs(words, text);
    if (test_case->each & CTS_EACH_GPU_MEMORY) {
        fputs(" gpu", text);
    } else if (test_case->flags & CTS_NEEDS_GPU) {
        fputs(" gpu_memory", text);
    }
    fclose(text);
    free(words);
    return needs;
}

static void print_instance(const cts_case_t *test_case, cts_op_t op,
                           const char *param)
{
    char *stem = cts_case_stem(test_case, op, param);

    for (int ipv6 = 0; ipv6 <= ((test_case->each & CTS_EACH_IP_VERSION) != 0);
         ++ipv6) {
        char *name  = cts_format("%s%s", stem, ipv6 ? "/ipv6" : "");
        char *needs = spell_needs(test_case, op, ipv6);

        print_row(name, needs, test_case);
        free(name);
        free(needs);
    }
    free(stem);
}

static void print_case(const cts_case_t *test_case)
{
    uint64_t ops = test_case->each & CTS_EACH_OP;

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
        print_row(p->name, "kind=iface",
                  cts_case_find("soak", strchr(p->name, '/') + 1));
    }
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
