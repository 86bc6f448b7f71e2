/*
 * Writes a reproducer: the player's source, less what the sequence does not
 * use, and a main function with the steps.
 */
#include "explore/trial.h"

#include "model/registry.h"
#include "results/embedded.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The files in player/, in the order of their inclusion. */
extern const cts_embedded_t cts_player_files[];

typedef struct piece {
    const char *text;
    size_t length;
    char name[CTS_NAME_MAX]; /* Of the function or variable that it defines */
    bool used;
} piece_t;

static bool is_name_letter(char letter)
{
    return isalnum((unsigned char)letter) || (letter == '_');
}

/* The word before the parameters of a function, or before the ';' of a struct
 * variable. Other pieces have no name, and always stay. */
static void find_name(piece_t *piece)
{
    const char *limit = piece->text + piece->length;
    const char *at =
            (strncmp(piece->text, "static ", 7) == 0) ?
                    piece->text :
                    memmem(piece->text, piece->length, "*/\nstatic ", 10);
    const char *end, *start;

    if (at == NULL) {
        return;
    }
    at += (at == piece->text) ? 0 : strlen("*/\n");
    end = (strncmp(at, "static struct {", 15) == 0) ?
                  memrchr(at, ';', limit - at) :
                  memchr(at, '(', limit - at);
    for (start = end; (start != NULL) && is_name_letter(start[-1]);) {
        --start;
    }
    if (start != NULL) {
        snprintf(piece->name, sizeof(piece->name), "%.*s", (int)(end - start),
                 start);
    }
}

/* A piece starts where an empty line is followed by one without indentation. */
static piece_t *split(const char *text, size_t *count)
{
    piece_t *pieces = NULL;

    for (*count = 0; *text != '\0';) {
        const char *end = text;
        piece_t *piece  = CTS_APPEND(pieces, *count);

        do {
            end = strstr(end + 1, "\n\n");
        } while ((end != NULL) && (end[2] == ' '));
        piece->text   = text;
        piece->length = (end == NULL) ? strlen(text) : (size_t)(end + 2 - text);
        find_name(piece);
        text += piece->length;
    }
    return pieces;
}

/* Looks past comments, where a name may be just a word. */
static bool mentions(const char *text, size_t length, const char *name)
{
    size_t size = strlen(name);

    for (size_t i = 1; i + size < length; ++i) {
        if (strncmp(text + i - 1, "/*", 2) == 0) {
            i = strstr(text + i, "*/") - text;
        } else if (!is_name_letter(text[i - 1]) &&
                   (strncmp(text + i, name, size) == 0) &&
                   !is_name_letter(text[i + size])) {
            return true;
        }
    }
    return false;
}

static void print_player(FILE *out, const char *player, const char *user)
{
    size_t count;
    piece_t *pieces = split(player, &count);

    /* Each piece comes before those that use it. */
    for (size_t i = count; i-- > 0;) {
        pieces[i].used = (pieces[i].name[0] == '\0') ||
                         mentions(user, strlen(user), pieces[i].name);
        for (size_t later = i + 1; (later < count) && !pieces[i].used;
             ++later) {
            pieces[i].used = pieces[later].used &&
                             mentions(pieces[later].text, pieces[later].length,
                                      pieces[i].name);
        }
    }
    for (size_t i = 0; i < count; ++i) {
        if (pieces[i].used) {
            fwrite(pieces[i].text, 1, pieces[i].length, out);
        }
    }
    free(pieces);
}

/* As a C string; inside a comment, without the quotes. */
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

static void print_gpu_setup(FILE *out, const cts_memory_t *memory)
{
    bool is_cuda = memory->type == UCS_MEMORY_TYPE_CUDA;

    fprintf(out,
            "    /* GPU_RUNTIME names the library where the loader does not "
            "find it. */\n"
            "    const char *name = getenv(\"GPU_RUNTIME\");\n"
            "    void *runtime    = dlopen(name ? name : \"%s\", RTLD_NOW);\n\n"
            "    if (runtime == NULL) {\n        puts(dlerror());\n        "
            "return 2;\n    }\n"
            "    gpu.alloc = dlsym(runtime, \"%sMalloc\");\n"
            "    gpu.copy  = dlsym(runtime, \"%sMemcpy\");\n",
            is_cuda ? "libcudart.so" : "libamdhip64.so",
            is_cuda ? "cuda" : "hip", is_cuda ? "cuda" : "hip");
}

static void print_main(FILE *out, const cts_inventory_t *inventory,
                       const cts_target_t *target,
                       const cts_sequence_t *sequence)
{
    const cts_resource_t *resource = &target->resource;
    const cts_memory_t *memory     = cts_trial_memory(inventory, resource);
    const char *suffix = (resource->resource_type == CTS_RESOURCE_CM) ?
                                 "managers" :
                                 "ifaces";
    char *settings     = cts_trial_settings(inventory->options, target),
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
    cts_trial_address(resource, address, sizeof(address));
    for (size_t i = 0; i < CTS_COUNT(names); ++i) {
        print_escaped(out, names[i], "\"");
        fputs(", ", out);
    }
    fprintf(out, "%u, %g, steps};\n\n", sequence->ranks,
            CTS_FULL_PATIENCE * inventory->options->time_scale);
    if (memory != &cts_host_memory) {
        print_gpu_setup(out, memory);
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
            "            printf(\"%%s: %%s\\n\", ledger->rule, "
            "ledger->message);\n"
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
          "#define _GNU_SOURCE\n#include <dlfcn.h>\n\n",
          out);
}

void cts_trial_write_program(FILE *out, const cts_inventory_t *inventory,
                             const cts_target_t *target,
                             const cts_sequence_t *sequence,
                             const cts_finding_t *finding)
{
    char *player, *ending;
    size_t size;
    FILE *text = open_memstream(&player, &size);

    for (const cts_embedded_t *file = cts_player_files; file->name != NULL;
         ++file) {
        fprintf(text, "%s\n", file->text);
    }
    fclose(text);
    text = open_memstream(&ending, &size);
    print_main(text, inventory, target, sequence);
    fclose(text);
    print_introduction(out, inventory, sequence, finding);
    print_player(out, player, ending);
    fputs(ending, out);
    free(ending);
    free(player);
}
