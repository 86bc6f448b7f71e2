/*
 * Files of two columns, such as baselines and waivers, as people type them and
 * spreadsheets save them.
 */
#ifndef CTS_CSV_H
#define CTS_CSV_H

#include "results/input.h"

#define CTS_CSV_MAX     (16 * CTS_MIB)
#define CTS_CSV_ROW_MAX 8192

/* The texts are trimmed and printable, and good until the callback returns. */
typedef struct cts_row {
    const char *path;
    size_t line;
    const char *key;
    const char *value;
} cts_row_t;

typedef struct cts_csv {
    const char *form; /* For errors: "name,status" */

    /* What a header may call each column: words in lower case. */
    const char *key_titles;
    const char *value_titles;

    /* The value is prose, so separators in it need no quotes. Otherwise further
     * columns, and a comment after the value, are ignored. */
    bool prose;

    void (*on_row)(void *arg, const cts_row_t *row);
    void *arg;
} cts_csv_t;

/* Dies, with the file, line and cause, at a malformed row. */
void cts_csv_read(cts_input_t *input, const cts_csv_t *sheet);

/* Writes a row that reads back the same, and that no spreadsheet takes for a
 * formula. */
void cts_csv_write(FILE *file, const char *key, const char *value);

#endif
