#include "explore/program.h"

#include "entity/memory/kinds.h"
#include "explore/run.h"
#include "results/embedded.h"
#include "runner/variables.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MARK          "/* part: "
#define COMMENT_WIDTH 100

extern const cts_embedded_t cts_reproducer_parts[];

typedef struct part {
    char *names;
    char *text;
    bool is_used;
} part_t;

/* Prints text that is safe in a C string and in a comment. */
static void print_escaped(FILE *out, const char *text, size_t length)
{
    for (const char *c = text; c < text + length; ++c) {
        bool plain = isascii(*c) && isprint((unsigned char)*c) &&
                     !strchr("\\?*\"", *c);

        fprintf(out, plain ? "%c" : "\\%03o", (unsigned char)*c);
    }
}

static void print_comment(FILE *out, const char *text)
{
    while (*text != '\0') {
        size_t length     = strnlen(text, COMMENT_WIDTH);
        const char *space = memrchr(text, ' ', length);

        length = ((text[length] != '\0') && (space != NULL)) ?
                         (size_t)(space - text) :
                         length;
        fputs(" * ", out);
        for (size_t i = 0; i < length; ++i) {
            fputc((isprint((unsigned char)text[i]) && !strchr("*\\", text[i])) ?
                          text[i] :
                          '_',
                  out);
        }
        fputc('\n', out);
        text += length + (text[length] == ' ');
    }
}

static bool is_in_name(char c)
{
    return isalnum((unsigned char)c) || (c == '_');
}

/* Whether the code has one of the names, outside its comments and strings. */
static bool uses(const char *code, const char *names)
{
    while (*code != '\0') {
        size_t length = 0;
        char name[CTS_WORD_MAX];

        while (is_in_name(code[length])) {
            ++length;
        }
        snprintf(name, sizeof(name), "%.*s", (int)length, code);
        if ((length > 0) && cts_has_word(names, name)) {
            return true;
        }
        if (strncmp(code, "/*", 2) == 0) {
            code = strstr(code, "*/");
        } else if (*code == '"') {
            code = strchr(code + 1, '"');
        }
        code += CTS_MAX(length, (size_t)1);
    }
    return false;
}

static part_t *choose_parts(const char *source, size_t *count)
{
    const char *at = strstr(cts_reproducer_parts->text, MARK), *next;
    part_t *parts  = NULL;

    for (*count = 0; (next = strstr(at + 1, MARK)) != NULL; at = next) {
        const char *names = at + strlen(MARK), *text = strchr(at, '\n') + 1;

        *CTS_APPEND(parts, *count) =
                (part_t){strndup(names, strcspn(names, "*")),
                         strndup(text, next - text)};
    }
    for (size_t i = *count; i-- > 0;) {
        parts[i].is_used = (i == *count - 1) || uses(source, parts[i].names);
        for (size_t later = i + 1; later < *count; ++later) {
            parts[i].is_used |= parts[later].is_used &&
                                uses(parts[later].text, parts[i].names);
        }
    }
    return parts;
}

void cts_write_program(FILE *out, const char *const *texts, const char *source)
{
    const char *line = strstr(source, CTS_PARTS_LINE);
    size_t count;
    part_t *parts = choose_parts(source, &count);

    fputs("/* Start reading at steps(). The exit status is 1 if the defect "
          "shows, and 2 if the set-up fails.\n",
          out);
    while (*texts != NULL) {
        print_comment(out, *texts++);
    }
    fprintf(out,
            " *     cc -rdynamic reproducer.c %s-luct -lucs -ldl -lpthread && "
            "./a.out */\n#define _GNU_SOURCE\n%.*s",
            uses(source, "open_ucp") ? "-lucp " : "", (int)(line - source),
            source);
    fputs(uses(source, "COMPONENT") ?
                  "" :
                  "#define COMPONENT TRANSPORT\n#define MD TRANSPORT\n",
          out);
    fputs(uses(source, "ATTEMPTS") ? "" : "#define ATTEMPTS 20\n", out);
    for (size_t i = 0; i < count; ++i) {
        if (i == count - 1) {
            fprintf(out, "%s\n", line + strlen(CTS_PARTS_LINE) + 1);
        }
        fputs(parts[i].is_used ? parts[i].text : "", out);
        free(parts[i].names);
        free(parts[i].text);
    }
    free(parts);
}

cts_watch_t cts_watch_for(const char *rule, const char *finding)
{
    return (cts_watch_t){cts_matches("AM-1[34] AMO-* RMA-* FLUSH-09", rule),
                         cts_matches(finding, "ucx-log"),
                         cts_matches(finding, "descriptor-leak"),
                         cts_matches("healthy-peer-*", finding)};
}

static void print_definition(FILE *out, const char *name, const char *text)
{
    fprintf(out, "#define %s \"", name);
    print_escaped(out, text, strlen(text));
    fputs("\"\n", out);
}

static void print_variable(FILE *out, const char *assignment)
{
    fputs("    putenv(\"", out);
    print_escaped(out, assignment, strlen(assignment));
    fputs("\");\n", out);
}

static void print_settings(FILE *out, const cts_options_t *options,
                           const cts_dut_t *dut)
{
    char *settings = cts_explore_settings(options, dut);

    for (char **variable = environ; *variable != NULL; ++variable) {
        if ((strncmp(*variable, "UCX_", 4) == 0) &&
            !cts_is_own_variable(*variable)) {
            print_variable(out, *variable);
        }
    }
    for (char *rest = settings, *line;
         (line = strsep(&rest, "\n"))[0] != '\0';) {
        print_variable(out, line);
    }
    free(settings);
}

char *cts_source_of(const cts_inventory_t *inventory, const cts_dut_t *dut,
                    const cts_sequence_t *sequence, cts_watch_t watch)
{
    const cts_resource_t *resource = &dut->resource;
    const cts_memory_t *memory     = cts_explore_memory(inventory, resource);
    bool is_cm                     = resource->resource_type == CTS_RESOURCE_CM;
    char *source, *steps;
    size_t size;
    FILE *out  = open_memstream(&source, &size),
         *body = open_memstream(&steps, &size);

    /* A race between the steps may show in one attempt of ten. */
    fprintf(out, "#define RANKS %u\n#define ATTEMPTS 100\n", sequence->ranks);
    print_definition(out, "COMPONENT", resource->component);
    if (!is_cm) {
        print_definition(out, "MD", resource->md);
        print_definition(out, "TRANSPORT", resource->tl);
        print_definition(out, "DEVICE", resource->device);
    }
    if (!is_cm && (memory->gpu != NULL)) {
        char *library = cts_gpu_library(memory->gpu);

        print_definition(out, "GPU_LIBRARY", library);
        print_definition(out, "GPU_PREFIX", cts_gpu_prefix(memory->gpu));
        free(library);
    }
    fputs(CTS_PARTS_LINE "\n", out);

    print_settings(body, inventory->options, dut);
    fputs(watch.log ? "    ucs_log_push_handler(forbid_log);\n" : "", body);
    fputs(watch.descriptors ? "    int descriptors = count_descriptors();\n" :
                              "",
          body);
    if (is_cm) {
        cts_write_cm_steps(body, dut, sequence);
    } else {
        cts_write_iface_steps(out, body, inventory, dut, sequence, watch);
    }
    if (watch.descriptors) {
        fprintf(body,
                "    uct_worker_destroy(worker);\n%s    "
                "ucs_async_context_destroy(async), usleep(100000);\n"
                "    EXPECT(count_descriptors() <= descriptors);\n",
                is_cm ? "" : "    uct_md_close(md);\n");
    }
    fclose(body);
    fprintf(out, "static void steps(void) {\n%s}\n", steps);
    fclose(out);
    free(steps);
    return source;
}
