#include "runner/rerun.h"

#include "results/folder.h"

#include <stdlib.h>
#include <string.h>

static void note_status(void *statuses, cts_result_t *result)
{
    if (cts_status_is_red(result->status, true)) {
        json_object_set_new(statuses, result->name,
                            json_integer(result->status));
    }
}

/* With --pairs a name ends in "/HOST" or "/HOST_to_HOST", and the plan selects
 * it without that. */
static void cut_hosts(char *name, const json_t *hosts)
{
    char *last     = strrchr(name, '/');
    const char *to = (last != NULL) ? strstr(last, "_to_") : NULL;
    json_t *host;
    size_t i;

    json_array_foreach (hosts, i, host) {
        if ((last != NULL) &&
            (strcmp((to != NULL) ? to + strlen("_to_") : last + 1,
                    cts_json_get_text(host, "host")) == 0)) {
            *last = '\0';
        }
    }
}

json_t *cts_rerun_load(cts_options_t *options)
{
    json_t *statuses = json_object(), *status;
    json_t *head =
            cts_results_read_folder(options->rerun, note_status, statuses);
    bool strict = json_is_true(json_object_get(head, "strict"));
    const char *name;

    if ((options->output != NULL) &&
        cts_is_same_file(options->output, options->rerun)) {
        cts_die("--output %s would overwrite the run that --rerun reads",
                options->output);
    }
    options->red_names = json_object();
    json_object_foreach (statuses, name, status) {
        char *plain = cts_format("%s", name);

        cut_hosts(plain, cts_json_at(head, "manifest hosts"));
        if (cts_status_is_red(json_integer_value(status), strict)) {
            json_object_set_new(options->red_names, plain, json_true());
        }
        free(plain);
    }
    if ((json_object_size(options->red_names) == 0) &&
        json_is_false(json_object_get(head, "complete"))) {
        cts_die("nothing was red in %s, but that run is incomplete; go on with "
                "it by --resume",
                options->rerun);
    }
    json_decref(statuses);
    return head;
}

void cts_rerun_check(const cts_options_t *options, const cts_plan_t *plan)
{
    json_t *missing  = json_copy(options->red_names);
    bool is_narrowed = options->filters.count + options->rules.count +
                               options->exclusions.count +
                               options->transports.count +
                               options->memories.count + options->shard.count >
                       0;

    for (size_t i = 0; i < plan->count; ++i) {
        json_object_del(missing, plan->entries[i].name);
    }
    if (json_object_size(options->red_names) == 0) {
        fprintf(stderr, "uct-cts: nothing was red in %s\n", options->rerun);
    } else if (json_object_size(missing) > 0) {
        fprintf(stderr,
                "uct-cts: %zu of the red cases of %s are not selected, such as "
                "%s\n",
                json_object_size(missing), options->rerun,
                json_object_iter_key(json_object_iter(missing)));
        if (!is_narrowed ||
            ((plan->count == 0) && (options->shard.count == 0))) {
            cts_die("repeat the --device and --plugin options of that run, or "
                    "leave those cases out with --exclude");
        }
    }
    json_decref(missing);
}
