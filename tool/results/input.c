#include "results/input.h"

#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

void cts_input_refuse(const char *path, size_t line, const char *format, ...)
{
    char cause[1024];
    va_list args;

    va_start(args, format);
    vsnprintf(cause, sizeof(cause), format, args);
    va_end(args);
    cts_die("%s:%zu: %s", path, line, cts_printable(cause, strlen(cause)));
}

static _Noreturn void die_of_size(const cts_input_t *input)
{
    cts_die("%s is larger than the limit of %zu MiB", input->path,
            input->limit / CTS_MIB);
}

static _Noreturn void die_of_encoding(const cts_input_t *input)
{
    cts_input_refuse(input->path, input->line,
                     "this is not plain text; save the file as UTF-8, not as "
                     "UTF-16 or a workbook");
}

void cts_input_limit(cts_input_t *input, size_t limit)
{
    struct stat about;

    input->limit = limit;
    if ((fstat(fileno(input->file), &about) == 0) &&
        ((uintmax_t)about.st_size > limit)) {
        die_of_size(input);
    }
}

cts_input_t cts_input_open(const char *path, size_t limit)
{
    cts_input_t input = {.file = fopen(path, "re"), .path = path, .line = 1};
    int first;

    if (input.file == NULL) {
        cts_die("cannot read %s: %m", path);
    }
    cts_input_limit(&input, limit);
    first = cts_input_get(&input);
    if (first != (uint8_t)BYTE_ORDER_MARK[0]) {
        cts_input_unget(&input, first);
    } else if ((cts_input_get(&input) != (uint8_t)BYTE_ORDER_MARK[1]) ||
               (cts_input_get(&input) != (uint8_t)BYTE_ORDER_MARK[2])) {
        die_of_encoding(&input);
    }
    return input;
}

cts_input_t cts_input_from_text(const char *name, const char *text)
{
    FILE *file = fmemopen((void *)text, strlen(text), "r");

    if (file == NULL) {
        cts_die("cannot read %s: %m", name);
    }
    return (cts_input_t){
            .file = file, .path = name, .line = 1, .limit = SIZE_MAX};
}

void cts_input_close(cts_input_t *input)
{
    fclose(input->file);
}

int cts_input_get(cts_input_t *input)
{
    int byte = getc_unlocked(input->file);

    if (byte == EOF) {
        if (ferror(input->file)) {
            cts_die("cannot read %s: %m", input->path);
        }
        return EOF;
    }
    if (++input->bytes > input->limit) {
        die_of_size(input);
    }
    if (byte == '\0') {
        die_of_encoding(input);
    }
    if ((byte == '\r') && ((byte = getc_unlocked(input->file)) != '\n')) {
        ungetc(byte, input->file);
        byte = '\n';
    }
    input->line += byte == '\n';
    return byte;
}

void cts_input_unget(cts_input_t *input, int byte)
{
    if (byte != EOF) {
        ungetc(byte, input->file);
        --input->bytes;
        input->line -= byte == '\n';
    }
}

int cts_input_peek(cts_input_t *input)
{
    int byte;

    do {
        byte = cts_input_get(input);
    } while ((byte == ' ') || (byte == '\t') || (byte == '\n'));
    cts_input_unget(input, byte);
    return byte;
}
