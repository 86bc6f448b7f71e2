#include "cli.h"

#include "runner/plan.h"

#include <stdlib.h>
#include <string.h>

static int list(char **operands)
{
    cts_inventory_t *inventory = cts_inventory_take(&cts_options);
    cts_plan_t plan            = cts_plan_make(inventory);

    for (size_t i = 0; i < plan.count; ++i) {
        const cts_entry_t *entry = &plan.entries[i];
        char *name = cts_printable(entry->name, strlen(entry->name));

        fputs(name, stdout);
        if (cts_options.verbose) {
            printf("   %s%s", (entry->skip != NULL) ? "skips: " : "",
                   (entry->skip != NULL) ? entry->skip :
                                           entry->test_case->about);
        }
        putchar('\n');
        free(name);
    }
    cts_plan_free(&plan);
    cts_inventory_free(inventory);
    return CTS_EXIT_GREEN;
}

static const cts_option_t list_options[] = {
        {"verbose", NULL, "say what each case checks, or why it skips",
         cts_set_flag, &cts_options.verbose, 'v'},
        {0}};

CTS_COMMAND(list, .summary = "List the cases that the filters select",
            .options = {cts_resource_options, cts_launcher_options,
                        cts_case_options, cts_subset_options,
                        cts_plugin_options, list_options},
            .run     = list);
