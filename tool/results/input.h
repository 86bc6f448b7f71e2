/*
 * A file that the user hands in. It may be a pipe; its size is bounded, and its
 * errors name the file and the line.
 */
#ifndef CTS_INPUT_H
#define CTS_INPUT_H

#include "util/util.h"

typedef struct cts_input {
    FILE *file;
    const char *path;
    size_t line;
    size_t bytes; /* Read so far */
    size_t limit;
} cts_input_t;

/* Dies if the file cannot be read, is larger than the limit or is not UTF-8
 * text. A byte-order mark is passed over. */
cts_input_t cts_input_open(const char *path, size_t limit);

/* Text that is built into the program. */
cts_input_t cts_input_from_text(const char *name, const char *text);
void cts_input_close(cts_input_t *input);

/* Lowers the limit, once the kind of the file is known. */
void cts_input_limit(cts_input_t *input, size_t limit);

/* The next byte, or EOF. Each kind of line end reads as '\n'. */
int cts_input_get(cts_input_t *input);
void cts_input_unget(cts_input_t *input, int byte);

/* The next byte that is not white space, which stays unread. */
int cts_input_peek(cts_input_t *input);

/* Dies with "FILE:LINE: ...". */
_Noreturn void cts_input_refuse(const char *path, size_t line,
                                const char *format, ...) CTS_PRINTF(3, 4);

#endif
