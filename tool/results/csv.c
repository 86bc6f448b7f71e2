#include "results/csv.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define FIELDS_MAX 256
#define SEPARATORS ",;\t|"

/* A field that starts with one of these is written behind an apostrophe. */
#define ACTIVE_STARTS "=+-@#'"

#define NO_BREAK_SPACE "\xc2\xa0"

typedef struct reader {
    cts_input_t *input;
    const cts_csv_t *sheet;
    size_t key_column;
    size_t value_column;
    size_t titled_columns; /* 0 without a header */

    /* The row at hand. Its first separator is the one that counts. */
    size_t line;
    int separator;
    char text[CTS_CSV_ROW_MAX];
    size_t length;
    char *fields[FIELDS_MAX];
    size_t count;
} reader_t;

static void put(reader_t *reader, int byte)
{
    if (reader->length == sizeof(reader->text)) {
        cts_input_refuse(reader->input->path, reader->line,
                         "the row is longer than %d bytes", CTS_CSV_ROW_MAX);
    }
    reader->text[reader->length++] = (char)byte;
}

/* Gives the byte that follows the closing quote. */
static int read_quoted(reader_t *reader)
{
    for (;;) {
        int byte = cts_input_get(reader->input);

        if ((byte == EOF) || (reader->length == sizeof(reader->text))) {
            cts_input_refuse(reader->input->path, reader->line,
                             "a quote is opened and not closed");
        }
        if ((byte == '"') && ((byte = cts_input_get(reader->input)) != '"')) {
            return byte;
        }
        put(reader, byte);
    }
}

static bool ends_field(reader_t *reader, int byte)
{
    if ((byte == EOF) || (byte == '\n')) {
        return true;
    }
    if ((reader->separator == 0) && (strchr(SEPARATORS, byte) != NULL)) {
        reader->separator = byte;
    }
    return byte == reader->separator;
}

/* False after the last field of the row. */
static bool read_field(reader_t *reader)
{
    size_t start = reader->length;
    int byte     = cts_input_get(reader->input);

    if (reader->count == FIELDS_MAX) {
        cts_input_refuse(reader->input->path, reader->line,
                         "the row has more than %d columns", FIELDS_MAX);
    }
    for (; (byte == ' ') || ((byte == '\t') && (reader->separator != '\t'));
         byte = cts_input_get(reader->input)) {
        put(reader, byte);
    }
    if (byte == '"') {
        byte = read_quoted(reader);
    }
    for (; !ends_field(reader, byte); byte = cts_input_get(reader->input)) {
        put(reader, byte);
    }
    put(reader, '\0');
    reader->fields[reader->count++] = reader->text + start;
    return byte == reader->separator;
}

/* False at the end of the file. */
static bool read_row(reader_t *reader)
{
    int byte;

    /* A comment is not split, since it may hold a lone quote. */
    while ((byte = cts_input_peek(reader->input)) == '#') {
        while ((byte != '\n') && (byte != EOF)) {
            byte = cts_input_get(reader->input);
        }
    }
    reader->line      = reader->input->line;
    reader->separator = 0;
    reader->length = reader->count = 0;
    while ((byte != EOF) && read_field(reader)) {
    }
    return byte != EOF;
}

static size_t blank_at(const char *text)
{
    if (strncmp(text, NO_BREAK_SPACE, 2) == 0) {
        return 2;
    }
    return (*text == ' ') || (*text == '\t') || (*text == '\n');
}

/* A copy for free(). */
static char *trimmed(const char *text)
{
    size_t length = 0;

    while (blank_at(text) > 0) {
        text += blank_at(text);
    }
    text += (text[0] == '\'') && (text[1] != '\0') &&
            (strchr(ACTIVE_STARTS, text[1]) != NULL);
    for (size_t at = 0; text[at] != '\0';) {
        if (blank_at(text + at) > 0) {
            at += blank_at(text + at);
        } else {
            length = ++at;
        }
    }
    return cts_printable(text, length);
}

static bool is_blank(const char *text)
{
    while (blank_at(text) > 0) {
        text += blank_at(text);
    }
    return *text == '\0';
}

/* The count of the fields if none has such a title. */
static size_t find_title(const reader_t *reader, const char *titles)
{
    CTS_FOR_WORDS (title, titles) {
        for (size_t i = 0; i < reader->count; ++i) {
            char *field = trimmed(reader->fields[i]);
            bool found  = strcasecmp(field, title) == 0;

            free(field);
            if (found) {
                return i;
            }
        }
    }
    return reader->count;
}

static bool take_header(reader_t *reader)
{
    size_t key = find_title(reader, reader->sheet->key_titles), value;

    if ((key == reader->count) ||
        ((value = find_title(reader, reader->sheet->value_titles)) ==
         reader->count)) {
        return false;
    }
    reader->key_column     = key;
    reader->value_column   = value;
    reader->titled_columns = reader->count;
    return true;
}

static void deliver(reader_t *reader)
{
    const cts_csv_t *sheet = reader->sheet;
    size_t last            = reader->value_column;
    char *key, *value;

    if (reader->count <= CTS_MAX(reader->key_column, last)) {
        cts_input_refuse(reader->input->path, reader->line,
                         "expected `%s`, found only '%.200s'; a comment "
                         "starts with #",
                         sheet->form, reader->fields[0]);
    }
    if (!sheet->prose) {
        *strchrnul(reader->fields[last], '#') = '\0';
    } else if (reader->titled_columns <= last + 1) {
        while (++last < reader->count) {
            reader->fields[last][-1] = (char)reader->separator;
        }
    }
    key   = trimmed(reader->fields[reader->key_column]);
    value = trimmed(reader->fields[reader->value_column]);
    if ((key[0] == '\0') || (value[0] == '\0')) {
        cts_input_refuse(reader->input->path, reader->line,
                         "expected `%s`, found an empty column", sheet->form);
    }
    sheet->on_row(sheet->arg,
                  &(cts_row_t){reader->input->path, reader->line, key, value});
    free(key);
    free(value);
}

void cts_csv_read(cts_input_t *input, const cts_csv_t *sheet)
{
    reader_t reader = {.input = input, .sheet = sheet, .value_column = 1};

    while (read_row(&reader)) {
        /* Spreadsheets pad rows, quote comments and name their separator. */
        while ((reader.count > 0) &&
               is_blank(reader.fields[reader.count - 1])) {
            --reader.count;
        }
        if ((reader.count > 0) && (reader.fields[0][0] != '#') &&
            (strcmp(reader.fields[0], "sep=") != 0) && !take_header(&reader)) {
            deliver(&reader);
        }
    }
}

static void write_field(FILE *file, const char *text)
{
    bool quoted = strpbrk(text, SEPARATORS "\"\n") != NULL;

    fputs(quoted ? "\"" : "", file);
    if ((text[0] != '\0') && (strchr(ACTIVE_STARTS, text[0]) != NULL)) {
        fputc('\'', file);
    }
    for (; *text != '\0'; ++text) {
        if (*text == '"') {
            fputc('"', file);
        }
        fputc(*text, file);
    }
    fputs(quoted ? "\"" : "", file);
}

void cts_csv_write(FILE *file, const char *key, const char *value)
{
    write_field(file, key);
    fputc(',', file);
    write_field(file, value);
    fputc('\n', file);
}
