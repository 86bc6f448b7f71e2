#include "explore/sequence.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r,"
#define BOM    "\xef\xbb\xbf"

/* The length has no bit of its own among the fields. */
#define FIELD_LENGTH (CTS_FIELD_COUNT << 1)

typedef struct parser {
    cts_sequence_t *sequence;
    char *rest; /* Of the line, for strtok_r() */
    char *error;
    bool started;
    bool ended;
} parser_t;

#define COMPLAIN(_parser, ...) \
    ((_parser)->error = ((_parser)->error != NULL) ? (_parser)->error : \
                                                     cts_format(__VA_ARGS__))

static const char *next_word(parser_t *parser)
{
    const char *word = strtok_r(NULL, BLANKS "=", &parser->rest);

    return (word != NULL) ? word : "";
}

static size_t number(parser_t *parser, const char *name, size_t min, size_t max)
{
    const char *word = next_word(parser);
    size_t value;
    char *end;

    errno = 0;
    value = strtoull(word, &end, 10);
    if ((errno != 0) || (end == word) || (*end != '\0') || (value < min) ||
        (value > max)) {
        COMPLAIN(parser, "%s must be a number from %zu to %zu, not '%s'", name,
                 min, max, word);
    }
    return value;
}

static cts_op_t operation(parser_t *parser)
{
    const char *word = next_word(parser);

    for (cts_op_t op = CTS_AM_SHORT; op < CTS_OP_LAST; ++op) {
        if (strcasecmp(cts_op_info(op)->name, word) == 0) {
            return op;
        }
    }
    COMPLAIN(parser, "there is no operation '%s'", word);
    return CTS_OP_NONE;
}

static unsigned parse_field(parser_t *parser, const char *name,
                            cts_step_t *step)
{
    if (strcasecmp(name, "ep") == 0) {
        step->ep = number(parser, name, 0, CTS_SEQUENCE_EPS - 1);
        return CTS_FIELD_EP;
    }
    if (strcasecmp(name, "rank") == 0) {
        step->rank = number(parser, name, 0, CTS_SEQUENCE_RANKS - 1);
        return CTS_FIELD_RANK;
    }
    if (strcasecmp(name, "peer") == 0) {
        step->peer = number(parser, name, 0, CTS_SEQUENCE_RANKS - 1);
        return CTS_FIELD_PEER;
    }
    if (strcasecmp(name, "op") == 0) {
        step->op = operation(parser);
        return CTS_FIELD_OP;
    }
    if (strcasecmp(name, "length") == 0) {
        step->length = number(parser, name, 0, CTS_STEP_LENGTH_MAX);
        return FIELD_LENGTH;
    }
    if (strcasecmp(name, "count") == 0) {
        step->count = number(parser, name, 1, CTS_STEP_COUNT_MAX);
        return CTS_FIELD_COUNT;
    }
    COMPLAIN(parser, "there is no field '%s'", name);
    return 0;
}

static void parse_step(parser_t *parser, const char *word)
{
    cts_sequence_t *sequence = parser->sequence;
    cts_step_t step          = {0};
    unsigned given           = 0, wanted;

    while ((step.kind < CTS_STEP_LAST) &&
           (strcasecmp(cts_step_word(step.kind), word) != 0)) {
        ++step.kind;
    }
    if (step.kind == CTS_STEP_LAST) {
        COMPLAIN(parser, "there is no step '%s'", word);
        return;
    }
    for (const char *name; (name = next_word(parser))[0] != '\0';) {
        unsigned field = parse_field(parser, name, &step);

        if (given & field) {
            COMPLAIN(parser, "%s is given twice", name);
        }
        given |= field;
    }

    wanted = cts_step_fields(step.kind);
    wanted |= (wanted & CTS_FIELD_OP) ? FIELD_LENGTH : 0;
    if (given != wanted) {
        COMPLAIN(parser, "%s takes exactly these fields:%s%s%s%s%s", word,
                 (wanted & CTS_FIELD_EP) ? " ep" : "",
                 (wanted & CTS_FIELD_RANK) ? " rank" : "",
                 (wanted & CTS_FIELD_PEER) ? " peer" : "",
                 (wanted & CTS_FIELD_OP) ? " op length" : "",
                 (wanted & CTS_FIELD_COUNT) ? " count" : "");
    } else if (sequence->count == CTS_STEPS_MAX) {
        COMPLAIN(parser, "a sequence has at most %d steps", CTS_STEPS_MAX);
    } else {
        sequence->steps[sequence->count++] = step;
    }
}

static void parse_line(parser_t *parser, const char *word)
{
    cts_sequence_t *sequence = parser->sequence;

    if (!parser->started) {
        parser->started = true;
        if (strcasecmp(word, "uct-cts-sequence") != 0) {
            COMPLAIN(parser, "this is not a sequence, which starts with "
                             "'uct-cts-sequence'");
        } else if (number(parser, "the format", 1, SIZE_MAX) >
                   CTS_SEQUENCE_FORMAT) {
            COMPLAIN(parser, "it has a newer format than this uct-cts reads");
        }
    } else if (parser->ended) {
        COMPLAIN(parser, "there is more after 'end'");
    } else if (strcasecmp(word, "transport") == 0) {
        CTS_COPY(sequence->transport, next_word(parser));
    } else if (strcasecmp(word, "device") == 0) {
        CTS_COPY(sequence->device, next_word(parser));
    } else if (strcasecmp(word, "variant") == 0) {
        CTS_COPY(sequence->variant, next_word(parser));
    } else if (strcasecmp(word, "ranks") == 0) {
        sequence->ranks = number(parser, word, 1, CTS_SEQUENCE_RANKS);
    } else if (strcasecmp(word, "end") == 0) {
        parser->ended = true;
    } else {
        parse_step(parser, word);
    }
    word = next_word(parser);
    if (word[0] != '\0') {
        COMPLAIN(parser, "'%s' is one word too many", word);
    }
}

/* Gives whether the line is a setting. Its value may hold any character. */
static bool parse_setting(parser_t *parser, char *line)
{
    char *word = line + strspn(line, BLANKS),
         *name = word + strcspn(word, BLANKS), *value, *assignment;
    bool is_config =
            (name - word == 6) && (strncasecmp(word, "config", 6) == 0);

    if (!parser->started || parser->ended ||
        (!is_config &&
         ((name - word != 8) || (strncasecmp(word, "variable", 8) != 0)))) {
        return false;
    }
    name += strspn(name, BLANKS);
    value = strchr(name, '=');
    if ((value == NULL) || (value == name)) {
        COMPLAIN(parser, "a setting is NAME=VALUE");
        return true;
    }
    value += 1 + strspn(value + 1, " \t");
    for (size_t end = strlen(value);
         (end > 0) && isspace((unsigned char)value[end - 1]);) {
        value[--end] = '\0';
    }
    assignment =
            cts_format("%.*s=%s", (int)strcspn(name, BLANKS "="), name, value);
    for (char *c = assignment; *c != '='; ++c) {
        *c = (char)toupper((unsigned char)*c);
    }
    if (!cts_sequence_add_setting(parser->sequence,
                                  is_config ? "config" : "variable",
                                  assignment)) {
        COMPLAIN(parser, "the settings may have %d bytes together",
                 CTS_SEQUENCE_SETTINGS_MAX);
    }
    free(assignment);
    return true;
}

char *cts_sequence_parse(const char *text, cts_sequence_t *sequence)
{
    parser_t parser = {.sequence = sequence};
    char *copy      = cts_format(
                 "%s",
                 text + ((strncmp(text, BOM, strlen(BOM)) == 0) ? strlen(BOM) : 0));
    char *lines = copy, *error = NULL;
    unsigned line_number = 0;

    *sequence = (cts_sequence_t){0};
    while ((lines != NULL) && (parser.error == NULL)) {
        char *line = strsep(&lines, (strchr(text, '\n') != NULL) ? "\n" : "\r");
        const char *word;

        ++line_number;
        if (parse_setting(&parser, line)) {
            continue;
        }
        *strchrnul(line, '#') = '\0';
        word                  = strtok_r(line, BLANKS "=", &parser.rest);
        if (word != NULL) {
            parse_line(&parser, word);
        }
    }
    if (!parser.ended) {
        COMPLAIN(&parser,
                 "the file is cut short: it lacks the last line, 'end'");
    }
    if ((sequence->transport[0] == '\0') || (sequence->device[0] == '\0') ||
        (sequence->ranks == 0)) {
        COMPLAIN(&parser, "one of the lines 'transport', 'device' and 'ranks' "
                          "is missing");
    }
    if (parser.error != NULL) {
        error = cts_format("%u: %s", line_number, parser.error);
    }
    free(parser.error);
    free(copy);
    return error;
}
