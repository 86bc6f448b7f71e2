/* The settings that a sequence file keeps of its run. */
#include "explore/sequence.h"

#include "runner/variables.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A file from someone else must not choose what code is loaded. */
#define LOADS_CODE "UCX_PLUGIN_PATH=* UCX_MODULE_DIR=*"

bool cts_sequence_add_setting(cts_sequence_t *sequence, const char *word,
                              const char *assignment)
{
    size_t used = strlen(sequence->settings),
           room = sizeof(sequence->settings) - used;

    if ((size_t)snprintf(sequence->settings + used, room, "%s %s\n", word,
                         assignment) < room) {
        return true;
    }
    sequence->settings[used] = '\0';
    return false;
}

/* What does not fit stays in the command that ends the file. */
void cts_sequence_keep_settings(cts_sequence_t *sequence,
                                const cts_options_t *options)
{
    sequence->settings[0] = '\0';
    for (size_t i = 0; i < options->settings.count; ++i) {
        cts_sequence_add_setting(sequence, "config",
                                 options->settings.items[i]);
    }
    for (char **variable = environ; *variable != NULL; ++variable) {
        if ((strncmp(*variable, "UCX_", 4) == 0) &&
            !cts_is_own_variable(*variable) &&
            !cts_matches(LOADS_CODE, *variable) &&
            (strpbrk(*variable, "\r\n") == NULL)) {
            cts_sequence_add_setting(sequence, "variable", *variable);
        }
    }
}

static void apply_config(char *assignment, cts_list_t *settings)
{
    for (size_t i = 0; i < settings->count; ++i) {
        if (strncasecmp(settings->items[i], assignment,
                        strcspn(assignment, "=") + 1) == 0) {
            return;
        }
    }
    if ((settings->count == CTS_SETTINGS_MAX) ||
        (strlen(assignment) >= CTS_SETTING_MAX)) {
        cts_die("a run takes at most %d settings of %d bytes each",
                CTS_SETTINGS_MAX, CTS_SETTING_MAX - 1);
    }
    *CTS_APPEND(settings->items, settings->count) = assignment;
}

void cts_sequence_apply_settings(const cts_sequence_t *sequence,
                                 cts_options_t *options)
{
    static char lines[CTS_SEQUENCE_SETTINGS_MAX];

    CTS_COPY(lines, sequence->settings);
    for (char *rest = lines, *line; (line = strsep(&rest, "\n"))[0] != '\0';) {
        const char *name;

        if (strcmp(strsep(&line, " "), "config") == 0) {
            apply_config(line, &options->settings);
        } else if ((strncmp(line, "UCX_", 4) != 0) ||
                   cts_matches(LOADS_CODE, line)) {
            cts_die("a sequence may set only variables of UCX that load no "
                    "code; set %.60s yourself",
                    cts_printable(line, strcspn(line, "=")));
        } else {
            name = strsep(&line, "=");
            setenv(name, line, false);
        }
    }
}
