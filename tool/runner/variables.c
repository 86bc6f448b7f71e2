#include "runner/variables.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BEARING \
    "UCX_*=* UCT_*=* LD_PRELOAD=* LD_LIBRARY_PATH=* ROCM_SIM_*=* " \
    "*_VISIBLE_DEVICES=*"

bool cts_is_own_variable(const char *assignment)
{
    static const char *const own[] = {CTS_OWN_VARIABLES};

    for (size_t i = 0; i < CTS_COUNT(own); ++i) {
        if (strcmp(own[i], assignment) == 0) {
            return true;
        }
    }
    return false;
}

const char *cts_variables_prefix(void)
{
    static char *prefix;
    size_t size;
    FILE *text;

    if (prefix != NULL) {
        return prefix;
    }
    text = open_memstream(&prefix, &size);
    for (char **variable = environ; *variable != NULL; ++variable) {
        int name =
                (int)strspn(*variable, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");

        if (((*variable)[name] == '=') && cts_matches(BEARING, *variable) &&
            !cts_is_own_variable(*variable)) {
            char *value = cts_shell_quote(*variable + name + 1);

            fprintf(text, "%.*s=%s ", name, *variable, value);
            free(value);
        }
    }
    fclose(text);
    return prefix;
}
