#include "runner/verdict.h"

#include "hosts/cluster.h"
#include "model/registry.h"
#include "results/result.h"

#include <stdlib.h>
#include <string.h>

static void print_option(FILE *text, const char *option, const char *value)
{
    char *quoted;

    if (value != NULL) {
        quoted = cts_shell_quote(value);
        fprintf(text, " %s %s", option, quoted);
        free(quoted);
    }
}

static void print_layout(FILE *text, const cts_options_t *options)
{
    if (options->layout.ranks != 0) {
        fprintf(text, " --ranks %u", options->layout.ranks);
    }
    if (options->layout.per_process != 0) {
        fprintf(text, " --ranks-per-process %u", options->layout.per_process);
    }
    if (options->layout.threads) {
        fputs(" --threads", text);
    }
    if (options->max_ranks != CTS_DEFAULT_MAX_RANKS) {
        fprintf(text, " --max-ranks %u", options->max_ranks);
    }
}

static json_t *rerun_command(const cts_options_t *options,
                             const cts_entry_t *entry)
{
    const cts_resource_t *resource = &entry->target->resource;
    char *devices = cts_seats_devices(entry->target, entry->test_case);
    char *name    = cts_format("%s/%s%s", resource->tl,
                            (entry->target->whole != NULL) ?
                                       entry->target->seats->resource.device :
                                       resource->device,
                               cts_entry_case_name(entry) + strlen(resource->tl) +
                                       1 + strlen(resource->device));
    json_t *command;
    char *line;
    size_t size;
    FILE *text = open_memstream(&line, &size);

    fputs("uct-cts run", text);
    print_option(text, "--filter", name);
    fprintf(text, " --seed %ju", (uintmax_t)options->seed);
    print_option(text, "--tier", options->full_tier ? "full" : NULL);
    print_option(text, "--device", devices);
    print_layout(text, options);
    print_option(text, "--peer-device", options->peer_device);
    for (size_t i = 0; i < options->settings.count; ++i) {
        print_option(text, "--config", options->settings.items[i]);
    }
    for (size_t i = 0; i < options->plugins.count; ++i) {
        print_option(text, "--plugin", options->plugins.items[i]);
    }
    fclose(text);
    command = cts_json_text(line);
    free(line);
    free(name);
    free(devices);
    return command;
}

/* Of several findings, the first of the highest weight speaks for the case. A
 * death comes first, since the rest may be its echo. */
static int weight(cts_status_t status)
{
    if (status < CTS_FAIL) {
        return (int)status;
    }
    return (status == CTS_CRASH) ? CTS_FAIL + 1 : CTS_FAIL;
}

static cts_status_t judge(const cts_inventory_t *inventory, const char *name,
                          const cts_job_t *job, const cts_finding_t *finding,
                          json_t *defects)
{
    const cts_rule_t *rule = cts_rule_find(finding->state.rule);
    const cts_defect_t *defect;

    if ((finding->status == CTS_FAIL) && (rule != NULL) &&
        (rule->level == CTS_SHOULD)) {
        return CTS_WARN;
    }
    defect = cts_cluster_defect(inventory->cluster, job, name, finding);
    if (defect == NULL) {
        return finding->status;
    }
    if (!cts_json_has_string(defects, defect->id)) {
        json_array_append_new(defects, cts_json_text(defect->id));
    }
    return CTS_KNOWN;
}

static void describe(json_t *result, const cts_finding_t *finding,
                     const char *host)
{
    const cts_rank_state_t *place = &finding->state;
    bool has_phase                = (finding->status == CTS_CRASH) ||
                     (finding->status == CTS_TIMEOUT) ||
                     (strcmp(place->phase, "execute") != 0);

    if (finding->status == CTS_SKIP) {
        cts_json_set_text(result, "reason", "%s", finding->message);
        return;
    }
    cts_json_set_text(result, "reason", "rank %u%s%s%s%s%s%s: %s", place->rank,
                      (host[0] != '\0') ? " on " : "", host,
                      has_phase ? ", phase " : "",
                      has_phase ? place->phase : "",
                      (place->context[0] != '\0') ? ", " : "", place->context,
                      finding->message);
    if ((finding->status != CTS_BROKEN) && (place->rule[0] != '\0')) {
        cts_json_set_text(result, "rule", "%s", place->rule);
    }
    if (place->file[0] != '\0') {
        cts_json_set_text(result, "where", "%s:%d", place->file, place->line);
    }
}

static cts_status_t judge_job(const cts_inventory_t *inventory,
                              const cts_entry_t *entry, const cts_job_t *job,
                              json_t *result)
{
    const cts_finding_t *chief = NULL;
    cts_status_t status        = CTS_PASS;
    json_t *defects            = json_array();

    for (size_t i = 0; i < job->finding_count; ++i) {
        cts_status_t own = judge(inventory, cts_entry_case_name(entry), job,
                                 &job->findings[i], defects);

        if (weight(own) > weight(status)) {
            status = own;
            chief  = &job->findings[i];
        }
    }
    if (chief != NULL) {
        describe(result, chief,
                 cts_cluster_host_of(inventory->cluster, job,
                                     chief->state.rank));
    }
    if (json_array_size(defects) > 0) {
        json_object_set(result, "defects", defects);
    }
    json_decref(defects);

    if (status > CTS_SKIP) {
        json_object_set_new(result, "again",
                            rerun_command(inventory->options, entry));
    }
    if ((status > CTS_SKIP) && (job->log_length > 0)) {
        char *log = cts_printable(job->log, job->log_length);

        json_object_set_new(result, "log", json_string(log));
        free(log);
    }
    return status;
}

static json_t *new_result(const char *name, const cts_resource_t *resource,
                          const char *area, const char *rules, double seconds)
{
    json_t *ids = json_array();

    CTS_FOR_WORDS (id, rules) {
        json_array_append_new(ids, cts_json_text(id));
    }
    return json_pack(
            "{so ss so sf so so so}", "name", cts_json_text(name), "status",
            cts_status_name(CTS_FAIL), "rules", ids, "seconds", seconds,
            "transport", cts_json_text(resource->tl), "device",
            cts_json_text(resource->device), "area", cts_json_text(area));
}

json_t *cts_verdict(const cts_inventory_t *inventory, const cts_entry_t *entry,
                    const cts_job_t *job)
{
    char *rules         = cts_entry_rules(entry);
    json_t *result      = new_result(entry->name, &entry->target->resource,
                                     entry->test_case->area, rules,
                                (job != NULL) ? job->seconds : 0.0);
    cts_status_t status = CTS_SKIP;

    if (job == NULL) {
        cts_json_set_text(result, "reason", "%s", entry->skip);
    } else {
        status = judge_job(inventory, entry, job, result);
    }
    if ((job != NULL) && (entry->target->seat_count > 0)) {
        cts_seats_describe(inventory->cluster, job, result);
    }
    if ((job != NULL) && (job == entry->target->problem)) {
        /* The resource did not open, so the case itself never ran. */
        json_object_set_new(result, "probe", json_true());
    }
    cts_json_set_text(result, "status", "%s", cts_status_name(status));
    free(rules);
    return result;
}

json_t *cts_verdict_lost(const cts_inventory_t *inventory,
                         const cts_entry_t *entry)
{
    char *rules    = cts_entry_rules(entry);
    json_t *result = new_result(entry->name, &entry->target->resource,
                                entry->test_case->area, rules, 0.0);

    cts_json_set_text(result, "status", "%s", cts_status_name(CTS_CRASH));
    cts_json_set_text(result, "reason",
                      "was running when the run was killed or the host went "
                      "down, and may be the cause");
    json_object_set_new(result, "again",
                        rerun_command(inventory->options, entry));
    free(rules);
    return result;
}

bool cts_verdict_add_retry(json_t *failure, json_t *retry, unsigned retries)
{
    bool flaky = !cts_status_is_red(cts_result_status(retry), false);
    json_int_t done =
            json_integer_value(json_object_get(failure, "retries")) + 1;

    json_object_set_new(failure, "retries", json_integer(done));
    json_object_set_new(failure, "flaky", json_boolean(flaky));
    if (flaky) {
        cts_json_set_text(failure, "reason", "%s\nflaky: retry %lld gave `%s`",
                          cts_json_get_text(failure, "reason"), done,
                          cts_json_get_text(retry, "status"));
    } else if (done == retries) {
        cts_json_set_text(failure, "reason",
                          "%s\nsteady: it failed all %u times",
                          cts_json_get_text(failure, "reason"), retries + 1);
    }
    json_decref(retry);
    return !flaky && (done < retries);
}

json_t *cts_verdict_of(const cts_resource_t *resource, const char *area,
                       const char *name)
{
    char *full = cts_format("%s/%s/%s/%s", resource->tl, resource->device, area,
                            name);
    json_t *result = new_result(full, resource, area, NULL, 0.0);

    free(full);
    return result;
}

json_t *cts_verdict_host_lost(const cts_inventory_t *inventory)
{
    json_t *result =
            cts_verdict_of(&inventory->targets->resource, "hosts", "lost");

    cts_json_set_text(result, "status", "%s", cts_status_name(CTS_BROKEN));
    cts_json_set_text(result, "reason", "%s", cts_pool_loss(inventory->pool));
    return result;
}

json_t *cts_verdict_required(const cts_target_t *target, const char *name)
{
    json_t *result = cts_verdict_of(&target->resource, "require", name);

    cts_json_set_text(result, "reason", "lacks %s, which --require asks for",
                      name);
    return result;
}
