/* The report of a defect, in Markdown for an issue tracker. */
#include "reproduce/reproduce.h"

#include "model/registry.h"
#include "runner/manifest.h"
#include "runner/site.h"

#include <stdlib.h>
#include <string.h>

/* Keeps text from a log or a device from becoming markup. */
static void print_text(FILE *out, const char *text)
{
    for (const char *c = text; *c != '\0'; ++c) {
        bool is_inside_name = (*c == '_') && (c > text) && (c[-1] != ' ');

        fputs((strchr("\\`*_<>[]#@|&", *c) && !is_inside_name) ? "\\" : "",
              out);
        fputc((*c == '\n') ? ' ' : *c, out);
    }
}

static void print_block(FILE *out, const char *text)
{
    while (*text != '\0') {
        int length = (int)strcspn(text, "\n");

        fprintf(out, "    %.*s\n", length, text);
        text += length + (text[length] == '\n');
    }
}

/* Prints nothing if the text is empty. */
static void print_item(FILE *out, const char *label, const char *text)
{
    if (text[0] != '\0') {
        fprintf(out, "- %s: ", label);
        print_text(out, text);
        fputc('\n', out);
    }
}

static const cts_defect_t *first_entry(const char *id)
{
    const cts_defect_t *const *defect = cts_registry()->defects;

    while ((strcmp((*defect)->id, id) != 0)) {
        ++defect;
    }
    return *defect;
}

static void print_promise(FILE *out, const cts_reproduction_t *own)
{
    const cts_registry_t *registry = cts_registry();
    const cts_rule_t *rule =
            (own->result != NULL) ? cts_rule_find(own->result->rule) : NULL;

    for (size_t i = 0; (rule == NULL) && (i < registry->rule_count); ++i) {
        rule = cts_matches(first_entry(own->id)->rule, registry->rules[i]->id) ?
                       registry->rules[i] :
                       NULL;
    }
    if (rule != NULL) {
        fprintf(out, "\n## What is promised\n\n%s\n\n", rule->text);
        print_item(out, "Rule of uct-cts", rule->id);
        print_item(out,
                   "Basis (`doc` is the header, `use` is what UCP relies on)",
                   rule->basis);
    }
}

static void print_effect(FILE *out, const cts_reproduction_t *own)
{
    const char *spares = cts_json_get_text(own->defect, "spares_ucp");

    fputs("\n## What happens\n\n", out);
    print_item(out, "Harm", cts_json_get_text(own->defect, "harm"));
    print_item(out, "Only if", cts_json_get_text(own->defect, "when"));
    print_item(out, "Only with the setting",
               cts_json_get_text(own->defect, "setting"));
    print_item(out, "Seen here",
               (own->result != NULL) ? own->result->reason : "");
    print_item(out, "Workaround", cts_json_get_text(own->defect, "remedy"));
    print_item(out, "UCP does not reach it", spares);
    if (spares[0] == '\0') {
        print_item(out, "UCP",
                   (strstr(first_entry(own->id)->cases, "/ucp/") != NULL) ?
                           "reaches it; the case is a UCP program" :
                           "nothing is known to keep it from this; it was seen "
                           "through UCT");
    }
    if (own->runs > 0) {
        fprintf(out, "- How often: in %u of %u runs of ", own->showings,
                own->runs);
        print_text(out, own->name);
        fputc('\n', out);
    } else {
        print_item(out, "How often", "it was not run here");
    }
}

static void print_versions(FILE *out, const cts_reproduction_t *own)
{
    json_t *manifest             = cts_manifest(own->inventory), *value;
    const json_t *ucx            = json_object_get(manifest, "ucx");
    json_t *settings             = cts_site_settings(ucx);
    const cts_list_t *configured = &own->inventory->options->settings;
    const char *name;

    fputs("\n## Versions and settings\n\n", out);
    print_item(out, "UCX here", cts_json_get_text(ucx, "version"));
    print_item(out, "Build id of libuct", cts_json_get_text(ucx, "build_id"));
    print_item(out, "Also seen on", cts_json_get_text(own->defect, "seen_on"));
    print_item(out, "First release that has it",
               (first_entry(own->id)->since != NULL) ?
                       first_entry(own->id)->since :
                       "");
    print_item(out, "Last release that has it",
               (first_entry(own->id)->until != NULL) ?
                       first_entry(own->id)->until :
                       "");
    print_item(out, "Kernel", cts_json_get_text(manifest, "kernel"));
    print_item(out, "Machine", cts_json_get_text(manifest, "machine"));
    print_item(out, "EMULATED", cts_json_get_text(manifest, "emulation"));
    print_item(out, "uct-cts", cts_json_get_text(manifest, "suite"));
    json_object_foreach (settings, name, value) {
        char *setting = cts_format("%s=%s", name, json_string_value(value));

        print_item(out, "Setting", setting);
        free(setting);
    }
    for (size_t i = 0; i < configured->count; ++i) {
        print_item(out, "Setting", configured->items[i]);
    }
    json_decref(settings);
    json_decref(manifest);
}

static void print_way(FILE *out, const cts_reproduction_t *own)
{
    char *filter = cts_shell_quote(
            ((own->name != NULL) && (strchr(own->name, '/') != NULL)) ?
                    own->name :
                    "");

    fputs("\n## How to reproduce\n\n", out);
    if (own->program != NULL) {
        fprintf(out,
                "This program needs only "
                "UCX.\n\n<details><summary>" CTS_PROGRAM_FILE
                "</summary>\n\n```c\n%s```\n\n</details>\n\n",
                own->program);
    }
    if (strcmp(filter, "''") != 0) {
        fprintf(out,
                "With uct-cts:\n\n    uct-cts run --strict%s --filter %s\n",
                own->inventory->options->full_tier ? " --tier full" : "",
                filter);
    } else if (own->program == NULL) {
        fputs("This host has no resource for it. On one that has, give "
              "`uct-cts run --strict --filter` a case that matches:\n\n",
              out);
        print_block(out, first_entry(own->id)->cases);
    }
    free(filter);
}

void cts_reproduction_write_report(FILE *out, const cts_reproduction_t *own)
{
    fputs("# ", out);
    print_text(out, cts_json_get_text(own->defect, "summary"));
    fprintf(out, "\n\nuct-cts knows this defect as `%s`.\n", own->id);
    print_effect(out, own);
    print_promise(out, own);
    fputs("\n## The code at fault\n\n", out);
    print_text(out, cts_json_get_text(own->defect, "evidence"));
    fputc('\n', out);
    for (size_t i = 0; (own->result != NULL) && (i < own->result->stack.count);
         ++i) {
        fputs((i == 0) ? "\nThe stack:\n\n" : "", out);
        print_block(out, own->result->stack.items[i]);
    }
    if ((own->result != NULL) && (own->result->log[0] != '\0')) {
        fputs("\nThe log:\n\n", out);
        print_block(out, own->result->log);
    }
    print_versions(out, own);
    print_way(out, own);
}
