#include "util/util.h"

#include <fnmatch.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#define SEPARATORS " ,"

void cts_copy(char *destination, size_t size, const char *text)
{
    size_t length = strnlen(text, size - 1);

    memcpy(destination, text, length);
    destination[length] = '\0';
}

bool cts_next_word(char **rest, char word[CTS_WORD_MAX])
{
    size_t length;

    if (*rest == NULL) {
        return false;
    }
    *rest += strspn(*rest, SEPARATORS);
    length = strcspn(*rest, SEPARATORS);
    cts_copy(word, CTS_MIN(length + 1, CTS_WORD_MAX), *rest);
    *rest += length;
    return length > 0;
}

bool cts_has_word(const char *list, const char *word)
{
    CTS_FOR_WORDS (candidate, list) {
        if (strcmp(candidate, word) == 0) {
            return true;
        }
    }
    return false;
}

void cts_add_word(char **list, const char *separator, const char *word)
{
    char *old = *list;

    if (old == NULL) {
        *list = cts_format("%s", word);
    } else if (!cts_has_word(old, word)) {
        *list = cts_format("%s%s%s", old, separator, word);
        free(old);
    }
}

char *cts_printable(const char *text, size_t length)
{
    char *copy = cts_alloc((4 * length) + 1);
    char *out  = copy;

    for (size_t i = 0; i < length;) {
        mbstate_t state = {0};
        wchar_t letter  = 0;
        size_t size     = mbrtowc(&letter, text + i, length - i, &state);

        if ((size <= length - i) &&
            (iswprint(letter) || (letter == L'\n') || (letter == L'\t'))) {
            out = mempcpy(out, text + i, size);
            i += size;
        } else {
            out += sprintf(out, "\\x%02x", (uint8_t)text[i++]);
        }
    }
    return copy;
}

char *cts_shell_quote(const char *text)
{
    static const char plain[] =
            "abcdefghijklmnopqrstuvwxyz"
            "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/:.,@%";
    char *quoted, *out;

    if ((text[0] != '\0') && (text[strspn(text, plain)] == '\0')) {
        return cts_format("%s", text);
    }

    out = quoted = cts_alloc((4 * strlen(text)) + 3);
    *out++       = '\'';
    for (; *text != '\0'; ++text) {
        if (*text == '\'') {
            out = stpcpy(out, "'\\''");
        } else {
            *out++ = *text;
        }
    }
    *out = '\'';
    return quoted;
}

const char *cts_signal_name(int number)
{
#define NAME(_signal) [_signal]          = #_signal
    static const char *const names[NSIG] = {
            NAME(SIGABRT), NAME(SIGALRM), NAME(SIGBUS),  NAME(SIGFPE),
            NAME(SIGHUP),  NAME(SIGILL),  NAME(SIGINT),  NAME(SIGKILL),
            NAME(SIGPIPE), NAME(SIGQUIT), NAME(SIGSEGV), NAME(SIGSYS),
            NAME(SIGTERM), NAME(SIGTRAP), NAME(SIGXCPU), NAME(SIGXFSZ)};

    return ((number > 0) && (number < NSIG) && (names[number] != NULL)) ?
                   names[number] :
                   "other";
}

bool cts_matches(const char *globs, const char *text)
{
    CTS_FOR_WORDS (glob, globs) {
        if (fnmatch(glob, text, 0) == 0) {
            return true;
        }
    }
    return false;
}
