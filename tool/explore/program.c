/* Writes a reproducer: the player's files for ifaces or for connection
 * managers, and a main function with the steps.
 */
#include "explore/run.h"

#include "entity/memory/kinds.h"
#include "model/registry.h"
#include "results/embedded.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Files of player/, in the order of their inclusion. */
extern const cts_embedded_t cts_player_iface_files[], cts_player_cm_files[];

/* Prints text that is safe in a C string or, if `quote` is "", in a comment. */
static void print_escaped(FILE *out, const char *text, const char *quote)
{
    fputs(quote, out);
    for (; *text != '\0'; ++text) {
        bool plain = isascii(*text) && isprint((unsigned char)*text) &&
                     !strchr("\\?*", *text) && (*text != quote[0]);

        fprintf(out, plain ? "%c" : "\\%03o", (unsigned char)*text);
    }
    fputs(quote, out);
}

static void print_step(FILE *out, const cts_step_t *step)
{
    unsigned fields = cts_step_fields(step->kind);

    fprintf(out, "    {step_%s", cts_step_word(step->kind));
    fprintf(out, (fields & CTS_FIELD_EP) ? ", .ep = %u" : "", step->ep);
    fprintf(out, (fields & CTS_FIELD_RANK) ? ", .rank = %u" : "", step->rank);
    fprintf(out, (fields & CTS_FIELD_PEER) ? ", .peer = %u" : "", step->peer);
    if (fields & CTS_FIELD_OP) {
        fputs(", .op = ", out);
        for (const char *c = cts_op_info(step->op)->name; *c != '\0'; ++c) {
            fputc(toupper((unsigned char)*c), out);
        }
        fprintf(out, ", .length = %zu", step->length);
    }
    fprintf(out, (fields & CTS_FIELD_COUNT) ? ", .count = %u},\n" : "},\n",
            step->count);
}

static void print_gpu_setup(FILE *out, const cts_gpu_t *gpu)
{
    char *library = cts_gpu_library(gpu);

    fprintf(out,
            "    /* GPU_RUNTIME names the library where the loader does not "
            "find it. */\n"
            "    const char *name = getenv(\"GPU_RUNTIME\");\n"
            "    void *runtime    = dlopen(name ? name : \"%s\", "
            "RTLD_NOW);\n\n"
            "    if (runtime == NULL) {\n        puts(dlerror());\n        "
            "return 2;\n    }\n"
            "    gpu.alloc = dlsym(runtime, \"%sMalloc\");\n"
            "    gpu.copy  = dlsym(runtime, \"%sMemcpy\");\n",
            library, cts_gpu_prefix(gpu), cts_gpu_prefix(gpu));
    free(library);
}

static void print_main(FILE *out, const cts_inventory_t *inventory,
                       const cts_dut_t *dut, const cts_sequence_t *sequence)
{
    const cts_resource_t *resource = &dut->resource;
    const cts_memory_t *memory     = cts_explore_memory(inventory, resource);
    const char *suffix = (resource->resource_type == CTS_RESOURCE_CM) ?
                                 "managers" :
                                 "ifaces";
    char *settings     = cts_explore_settings(inventory->options, dut),
         address[CTS_NAME_MAX];
    const char *names[] = {resource->component, resource->md, resource->tl,
                           resource->device, address};

    fprintf(out, "static const step_t steps[] = {\n    {start_%s},\n", suffix);
    for (unsigned i = 0; i < sequence->count; ++i) {
        print_step(out, &sequence->steps[i]);
    }
    fprintf(out,
            "    {finish_%s},\n    {NULL}};\n\nint main(void)\n{\n"
            "    static const script_t sequence = {",
            suffix);
    cts_explore_address(resource, address, sizeof(address));
    for (size_t i = 0; i < CTS_COUNT(names); ++i) {
        print_escaped(out, names[i], "\"");
        fputs(", ", out);
    }
    fprintf(out, "%u, %g, steps};\n\n", sequence->ranks,
            CTS_FULL_TIMEOUT * inventory->options->time_scale);
    if ((resource->resource_type != CTS_RESOURCE_CM) && (memory->gpu != NULL)) {
        print_gpu_setup(out, memory->gpu);
    }
    for (char *rest = settings, *line;
         (line = strsep(&rest, "\n"))[0] != '\0';) {
        fputs("    putenv(", out);
        print_escaped(out, line, "\"");
        fputs(");\n", out);
    }
    fprintf(out,
            "    /* Some defects depend on timing. */\n"
            "    for (int attempt = 0; attempt < %d; ++attempt) {\n"
            "        if (!play(&sequence)) {\n"
            "            printf(\"%%s: %%s\\n\", oracle->violation.rule, "
            "oracle->message);\n"
            "            return 1;\n        }\n    }\n"
            "    puts(\"the defect did not show\");\n    return 0;\n}\n",
            CTS_ATTEMPTS);
    free(settings);
}

static void print_introduction(FILE *out, const cts_inventory_t *inventory,
                               const cts_sequence_t *sequence,
                               const cts_finding_t *finding)
{
    const cts_rule_t *rule = cts_rule_find(finding->state.rule);
    const char *lines[][2] = {{"UCX:       ", inventory->library.version},
                              {"Transport: ", sequence->transport},
                              {"Expected:  ", (rule != NULL) ? rule->text : ""},
                              {"Seen:      ", finding->message}};

    fputs("/*\n * A reproducer, written by uct-cts explore. It exits with 1 if "
          "the defect shows.\n *\n",
          out);
    for (size_t i = 0; i < CTS_COUNT(lines); ++i) {
        fprintf(out, " * %s", lines[i][0]);
        print_escaped(out, lines[i][1], "");
        fputc('\n', out);
    }
    fputs(" *\n * Each rank is a process. They take these steps one at a time, "
          "then flush,\n"
          " * check what has arrived and close. The steps and main() are at "
          "the end.\n *\n",
          out);
    for (unsigned i = 0; i < sequence->count; ++i) {
        fputs(" *     ", out);
        cts_step_print(out, &sequence->steps[i]);
        fputc('\n', out);
    }
    fputs(" *\n * cc reproducer.c -luct -lucs -lpthread -ldl && ./a.out\n */\n"
          "#define _GNU_SOURCE\n#include <dlfcn.h>\n\n"
          "/* The code below can play any step, and these steps need only "
          "some. */\n"
          "#pragma GCC diagnostic ignored \"-Wunused-function\"\n\n",
          out);
}

void cts_explore_write_program(FILE *out, const cts_inventory_t *inventory,
                               const cts_dut_t *dut,
                               const cts_sequence_t *sequence,
                               const cts_finding_t *finding)
{
    const cts_embedded_t *file =
            (dut->resource.resource_type == CTS_RESOURCE_CM) ?
                    cts_player_cm_files :
                    cts_player_iface_files;

    print_introduction(out, inventory, sequence, finding);
    for (; file->name != NULL; ++file) {
        fprintf(out, "%s\n", file->text);
    }
    print_main(out, inventory, dut, sequence);
}
