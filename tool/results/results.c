#include "results/results.h"

#include "results/catalog.h"
#include "results/folder.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Bounds the memory that one case, or the manifest, can take. */
#define VALUE_MAX (64 * CTS_MIB)

typedef struct parser {
    cts_input_t *input;
    size_t value_start;
    int last; /* The byte that jansson took last */

    /* The first flawed case is refused only once the format is known. */
    const char *flaw;
    size_t flaw_line;
} parser_t;

json_t *cts_results_head(json_t *manifest, uint64_t seed)
{
    return json_pack("{si sO sI so so}", "format", CTS_RESULTS_FORMAT,
                     "manifest", manifest, "seed", (json_int_t)seed, "rules",
                     cts_catalog_rules(), "defects", cts_catalog_defects());
}

void cts_results_check_format(const json_t *head, const char *path)
{
    json_int_t format = json_integer_value(json_object_get(head, "format"));

    if (format < 1) {
        cts_die("%s is not a file of uct-cts: it has no \"format\" number",
                path);
    }
    if (format > CTS_RESULTS_FORMAT) {
        cts_die("%s has format %lld, and uct-cts %s reads up to format %d; use "
                "a newer release",
                path, format, CTS_VERSION, CTS_RESULTS_FORMAT);
    }
}

static bool is_plain(const char *text)
{
    while ((*text >= ' ') && (*text <= '~')) {
        ++text;
    }
    return *text == '\0';
}

/* JSON can spell control characters, which XML and terminals must not get. */
static void make_printable(json_t *value)
{
    const char *key, *text = json_string_value(value);
    json_t *member;
    void *next;
    size_t i;

    if ((text != NULL) && !is_plain(text)) {
        char *printable = cts_printable(text, strlen(text));

        json_string_set(value, printable);
        free(printable);
    }
    json_array_foreach (value, i, member) {
        make_printable(member);
    }
    json_object_foreach_safe(value, next, key, member)
    {
        char *printable =
                is_plain(key) ? NULL : cts_printable(key, strlen(key));

        make_printable(member);
        if ((printable != NULL) && (strcmp(printable, key) != 0)) {
            json_object_set(value, printable, member);
            json_object_del(value, key);
        }
        free(printable);
    }
}

static _Noreturn void refuse(const parser_t *parser, const char *cause)
{
    cts_input_refuse(parser->input->path, parser->input->line, "%s",
                     feof(parser->input->file) ?
                             "the file ends too early: it is truncated" :
                             cause);
}

/* One byte at a time, so that jansson takes no more than its value. */
static size_t feed(void *buffer, size_t size, void *arg)
{
    parser_t *parser = arg;

    if (parser->input->bytes - parser->value_start > VALUE_MAX) {
        refuse(parser, "one value is larger than the limit of 64 MiB");
    }
    parser->last    = cts_input_get(parser->input);
    *(char *)buffer = (char)parser->last;
    return parser->last != EOF;
}

static json_t *read_value(parser_t *parser)
{
    json_error_t error;
    json_t *value;

    parser->value_start = parser->input->bytes;
    value               = json_load_callback(feed, parser,
                                             JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK |
                                                     JSON_REJECT_DUPLICATES,
                                             &error);
    if (value == NULL) {
        refuse(parser, error.text);
    }
    /* Only the byte after a number or a keyword tells that it has ended. */
    if (json_is_number(value) || json_is_boolean(value) ||
        json_is_null(value)) {
        cts_input_unget(parser->input, parser->last);
    }
    make_printable(value);
    return value;
}

static bool takes(parser_t *parser, int mark)
{
    return (cts_input_peek(parser->input) == mark) &&
           (cts_input_get(parser->input) == mark);
}

static void expect(parser_t *parser, int mark)
{
    if (!takes(parser, mark)) {
        refuse(parser, cts_format("this is not the JSON that uct-cts writes: "
                                  "expected '%c'",
                                  mark));
    }
}

static void read_cases(parser_t *parser, cts_on_result_t on_result, void *arg)
{
    expect(parser, '[');
    if (takes(parser, ']')) {
        return;
    }
    do {
        json_t *json         = read_value(parser);
        cts_result_t *result = NULL;

        if (parser->flaw == NULL) {
            result            = cts_result_from_json(json, &parser->flaw);
            parser->flaw_line = parser->input->line;
        }
        json_decref(json);
        if (result != NULL) {
            on_result(arg, result);
            cts_result_free(result);
        }
    } while (takes(parser, ','));
    expect(parser, ']');
}

static void read_member(parser_t *parser, json_t *head,
                        cts_on_result_t on_result, void *arg)
{
    json_t *name    = read_value(parser);
    const char *key = json_string_value(name);

    if ((key == NULL) || (json_object_get(head, key) != NULL)) {
        refuse(parser, "a member has no name, or that of another");
    }
    expect(parser, ':');
    if ((on_result != NULL) && (strcmp(key, "cases") == 0)) {
        read_cases(parser, on_result, arg);
        json_object_set_new(head, key, json_null());
    } else {
        json_object_set_new(head, key, read_value(parser));
    }
    if (strcmp(key, "format") == 0) {
        cts_results_check_format(head, parser->input->path);
    }
    json_decref(name);
}

json_t *cts_results_read_any(cts_input_t *input, cts_on_result_t on_result,
                             void *arg)
{
    parser_t parser = {.input = input};
    json_t *head    = json_object();

    expect(&parser, '{');
    if (!takes(&parser, '}')) {
        do {
            read_member(&parser, head, on_result, arg);
        } while (takes(&parser, ','));
        expect(&parser, '}');
    }
    if (cts_input_peek(input) != EOF) {
        refuse(&parser, "there is more after the end of the JSON");
    }
    cts_results_check_format(head, input->path);
    if (parser.flaw != NULL) {
        cts_input_refuse(input->path, parser.flaw_line, "%s", parser.flaw);
    }
    if ((on_result != NULL) && (json_object_get(head, "cases") == NULL) &&
        (json_object_get(head, "rows") == NULL)) {
        cts_die("%s is not a results file: it has no \"cases\"", input->path);
    }
    return head;
}

json_t *cts_results_read(cts_input_t *input, cts_on_result_t on_result,
                         void *arg)
{
    json_t *head = cts_results_read_any(input, on_result, arg);

    if ((on_result != NULL) && (json_object_del(head, "cases") != 0)) {
        cts_die("%s holds the figures of `perf`, and no cases", input->path);
    }
    return head;
}

static json_t *read_file(const char *folder, const char *name,
                         cts_on_result_t on_result, void *arg)
{
    char *path        = cts_format("%s/%s", folder, name);
    cts_input_t input = cts_input_open(path, CTS_RESULTS_MAX);
    json_t *head      = cts_results_read(&input, on_result, arg);

    cts_input_close(&input);
    free(path);
    return head;
}

json_t *cts_results_read_folder(const char *folder, cts_on_result_t on_result,
                                void *arg)
{
    if (!cts_folder_has(folder, CTS_RESULTS_FILE) &&
        cts_folder_has(folder, CTS_JOURNAL_FILE)) {
        cts_die("%s has no " CTS_RESULTS_FILE " since its run has not ended; "
                "if it was killed, repeat its command with --resume",
                folder);
    }
    return read_file(folder, CTS_RESULTS_FILE, on_result, arg);
}

json_t *cts_results_read_other(const char *folder, const char *name)
{
    return cts_folder_has(folder, name) ? read_file(folder, name, NULL, NULL) :
                                          NULL;
}

char *cts_results_locate(const char *path)
{
    struct stat about;

    return ((stat(path, &about) == 0) && S_ISDIR(about.st_mode)) ?
                   cts_format("%s/" CTS_RESULTS_FILE, path) :
                   cts_format("%s", path);
}

static const char *first_difference(const json_t *head, const json_t *other,
                                    const cts_run_trait_t *trait)
{
    while ((trait->path != NULL) &&
           json_equal(cts_json_at(head, trait->path),
                      cts_json_at(other, trait->path))) {
        ++trait;
    }
    return trait->other;
}

const char *cts_results_difference(const json_t *head, const json_t *other,
                                   const cts_run_trait_t *more)
{
    static const cts_run_trait_t always[] = {
            {"manifest ucx version", "another UCX"},
            {"manifest ucx build_id", "another build of UCX"},
            {"manifest ucx settings", "other UCX settings"},
            {"manifest emulation", "another emulation"},
            {"manifest tier", "another tier"},
            {"seed", "another seed"},
            {"strict", "another choice of --strict"},
            {"baseline", "another baseline"},
            {0}};
    const char *difference = first_difference(head, other, always);

    return (difference != NULL) ? difference :
                                  first_difference(head, other, more);
}
