#include "explore/finding.h"

#include "explore/program.h"
#include "explore/run.h"
#include "model/registry.h"
#include "results/folder.h"
#include "runner/variables.h"
#include "runner/verdict.h"

#include <stdlib.h>
#include <string.h>

/* A symptom leaves out the fact `call`, which the player gives first, so that
 * shrinking may replace an operation with a simpler one that also fails. */
static const char *facts_without_call(const cts_finding_t *finding)
{
    const char *facts = finding->state.facts;

    return (strncmp(facts, "call=", 5) == 0) ? facts + strcspn(facts, " ") :
                                               facts;
}

char *cts_symptom(const cts_job_t *job)
{
    return cts_format("%s %s %s", job->findings->state.rule, job->findings->id,
                      facts_without_call(job->findings));
}

bool cts_fail_alike(const cts_job_t *a, const cts_job_t *b)
{
    const cts_finding_t *first = a->findings, *second = b->findings;

    return (a->finding_count > 0) && (b->finding_count > 0) &&
           (strcmp(first->state.rule, second->state.rule) == 0) &&
           (strcmp(first->id, second->id) == 0) &&
           (strcmp(facts_without_call(first), facts_without_call(second)) == 0);
}

cts_result_t *cts_finding_verdict(const cts_exploration_t *exploration,
                                  const cts_dut_t *dut, const char *word,
                                  const cts_job_t *job, const char *skip)
{
    cts_entry_t entry = {.test_case = cts_case_find("explore", "play_sequence"),
                         .dut       = dut,
                         .skip      = (char *)skip};
    cts_result_t *verdict;

    entry.name = cts_format("%s/%s/explore/%s%s%s", dut->resource.tl,
                            dut->resource.device, word,
                            (dut->variant != NULL) ? "/" : "",
                            (dut->variant != NULL) ? dut->variant->name : "");
    verdict    = cts_verdict(exploration->inventory, &entry, job);
    free(entry.name);

    /* The controller's own rank and source line would only mislead. */
    verdict->where = "";
    verdict->again = "";
    if ((job != NULL) && (job->finding_count > 0)) {
        verdict->reason =
                cts_result_text(verdict, "%s", job->findings[0].message);
    }
    if (verdict->rule[0] != '\0') {
        verdict->rules.count = 0;
        cts_result_add(verdict, &verdict->rules, verdict->rule);
    }
    return verdict;
}

char *cts_finding_cause(const cts_result_t *verdict,
                        const cts_sequence_t *sequence, const cts_job_t *job)
{
    const char *defect =
            (verdict->defects.count > 0) ? verdict->defects.items[0] : NULL;
    uint64_t kinds = 0;
    char *symptom, *cause;

    if (defect != NULL) {
        return cts_format("%s %s", sequence->transport, defect);
    }
    /* How the traffic was made and progressed is seldom the cause. */
    for (const cts_step_t *step = sequence->steps;
         step < sequence->steps + sequence->count; ++step) {
        if (step->op != CTS_OP_NONE) {
            kinds |= CTS_BIT(CTS_STEP_LAST + cts_op_info(step->op)->op_type);
        } else if (step->kind != CTS_STEP_PROGRESS) {
            kinds |= CTS_BIT(step->kind);
        }
    }
    symptom = cts_symptom(job);
    cause   = cts_format("%s %jx %s", sequence->transport, (uintmax_t)kinds,
                         symptom);
    free(symptom);
    return cause;
}

static void add_steps(cts_result_t *verdict, const cts_sequence_t *sequence,
                      const char *text)
{
    char *reason;
    size_t size;
    FILE *out = open_memstream(&reason, &size);

    fputs(verdict->reason, out);
    for (unsigned i = 0; i < sequence->count; ++i) {
        fprintf(out, "\n%2u. ", i + 1);
        cts_step_print(out, &sequence->steps[i]);
    }
    fclose(out);
    verdict->reason = cts_result_text(verdict, "%s", reason);
    cts_json_set_text(verdict->extra, "sequence", "%s", text);
    free(reason);
}

/* The command that replays the file, with this run's variables and settings. */
static char *replay_command(const cts_options_t *options, const char *path)
{
    char *quoted = cts_shell_quote(path), *command;
    size_t size;
    FILE *text = open_memstream(&command, &size);

    fprintf(text, "%suct-cts explore --replay %s", cts_variables_prefix(),
            quoted);
    cts_verdict_print_setup(text, options);
    fclose(text);
    free(quoted);
    return command;
}

static void write_program(FILE *file, const cts_inventory_t *inventory,
                          const cts_dut_t *dut, const cts_sequence_t *sequence,
                          const cts_finding_t *finding)
{
    const cts_rule_t *rule = cts_rule_find(finding->state.rule);
    char *source =
            cts_source_of(inventory, dut, sequence,
                          cts_watch_for(finding->state.rule, finding->id));
    char *seen = cts_format("Seen on UCX %s: %s", inventory->library.version,
                            finding->message);
    char *expected = cts_format("Expected: %s",
                                (rule != NULL) ? rule->text : "no failure");

    cts_write_program(file, (const char *[]){seen, expected, NULL}, source);
    free(expected);
    free(seen);
    free(source);
}

static void write_files(const cts_exploration_t *exploration,
                        const cts_dut_t *dut, const cts_sequence_t *sequence,
                        const cts_job_t *job, cts_result_t *verdict)
{
    const char *text = cts_json_get_text(verdict->extra, "sequence");
    char *folder     = cts_format("%s/findings", exploration->folder);
    unsigned number  = (unsigned)cts_hash(text, strlen(text));
    char *replay     = cts_format("%08x.seq", number),
         *program    = cts_format("%08x.c", number);
    char *path       = cts_format("%s/%s", folder, replay);
    char *again      = replay_command(exploration->inventory->options, path);
    FILE *file;

    cts_folder_make(folder);
    file = cts_folder_begin(folder, replay);
    fprintf(file, "%s# %.*s\n", text, (int)strcspn(again, "\n"), again);
    cts_folder_commit(folder, replay, file);
    file = cts_folder_begin(folder, program);
    write_program(file, exploration->inventory, dut, sequence, job->findings);
    cts_folder_commit(folder, program, file);

    cts_json_set_text(verdict->extra, "replay", "findings/%s", replay);
    cts_json_set_text(verdict->extra, "program", "findings/%s", program);
    verdict->where = cts_result_text(verdict, "%s/%s", folder, program);
    verdict->again = cts_result_text(verdict, "%s", again);
    free(again);
    free(path);
    free(program);
    free(replay);
    free(folder);
}

void cts_finding_save(const cts_exploration_t *exploration,
                      const cts_dut_t *dut, const cts_sequence_t *sequence,
                      const cts_job_t *job, cts_result_t *verdict)
{
    cts_sequence_t saved = *sequence;
    char *text;

    cts_sequence_keep_settings(&saved, exploration->inventory->options);
    text = cts_sequence_format(&saved);
    add_steps(verdict, sequence, text);
    free(text);
    if (exploration->folder != NULL) {
        write_files(exploration, dut, sequence, job, verdict);
    }
}
