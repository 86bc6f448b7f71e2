/*
 * Helpers for the framework's own use: fatal errors, words and printable text.
 * Those that cases may use too are in the public header.
 */
#ifndef CTS_UTIL_H
#define CTS_UTIL_H

#include <stdio.h>
#include <uct-cts/host.h>

CTS_EXPORT_BEGIN

enum cts_exit_status {
    CTS_EXIT_GREEN = 0,
    CTS_EXIT_RED   = 1,
    CTS_EXIT_USAGE = 2
};

/* Prints "uct-cts: ..." and exits with CTS_EXIT_USAGE. */
_Noreturn void cts_die(const char *format, ...) CTS_PRINTF(1, 2);

/* Has cts_die() offer its message to this function first, which may exit. */
void cts_die_through(void (*last_words)(const char *message));

/* Ends the shortage or failure that a scenario has arranged, and gives whether
 * there was one. The first sets the function that does so. */
void cts_relieve_with(bool (*relieve)(void));
bool cts_relieve(void);

/* Copies a string into an array, cutting it if it must. */
#define CTS_COPY(_array, _text) cts_copy(_array, sizeof(_array), _text)
void cts_copy(char *destination, size_t size, const char *text);

/* Loops over the words of a list, which spaces or commas separate. */
#define CTS_WORD_MAX 512
#define CTS_FOR_WORDS(_word, _list) \
    for (char _word[CTS_WORD_MAX], *_word##_rest = (char *)(_list); \
         cts_next_word(&_word##_rest, _word);)

bool cts_next_word(char **rest, char word[CTS_WORD_MAX]);
bool cts_has_word(const char *list, const char *word);

/* Adds a word to a heap string that starts as NULL, unless it is there. */
void cts_add_word(char **list, const char *separator, const char *word);

/* A copy for free() in which each byte that is not printable UTF-8, a newline
 * or a tab is written as \xNN. */
char *cts_printable(const char *text, size_t length);

/* A copy for free() that a shell reads as one word. */
char *cts_shell_quote(const char *text);

uint64_t cts_hash(const void *data, size_t length);

/* Such as "SIGSEGV". Safe in a signal handler. */
const char *cts_signal_name(int number);

CTS_EXPORT_END

/* Copy the CTS_PER_JOB variables, and put those values back. */
void cts_per_job_save(void);
void cts_per_job_restore(void);

#endif
