#include "doctor/choice.h"

#include <stdlib.h>
#include <string.h>

/* UCP's words for what a lane does. */
static const char *const uses[][2] = {{"am am_bw#*", "messages"},
                                      {"tag_offload", "tag offload"},
                                      {"rma_bw#* rkey_ptr", "large transfers"},
                                      {"rma#*", "puts and gets"},
                                      {"amo#*", "atomics"},
                                      {"wireup*", "connecting"}};

static void add_lane(json_t *lanes, char *resource, const char *words)
{
    char *path = strrchr(resource, '.'), *text = NULL;

    /* A number for the path follows the device. */
    if (path != NULL) {
        *path = '\0';
    }
    for (size_t i = 0; i < CTS_COUNT(uses); ++i) {
        bool has_use =
                strstr(cts_json_get_text(lanes, resource), uses[i][1]) != NULL;

        CTS_FOR_WORDS (word, words) {
            has_use |= cts_matches(uses[i][0], word);
        }
        if (has_use) {
            char *shorter = text;

            text = (text == NULL) ? cts_format("%s", uses[i][1]) :
                                    cts_format("%s, %s", shorter, uses[i][1]);
            free(shorter);
        }
    }
    cts_json_set_text(lanes, resource, "%s", (text != NULL) ? text : "spare");
    free(text);
}

json_t *cts_choice_parse(const char *description)
{
    json_t *offered = json_array(), *lanes = json_object();
    char *lines = cts_printable(description, strlen(description)),
         *rest  = lines;

    for (const char *line; (line = strsep(&rest, "\n")) != NULL;) {
        char resource[128];
        int end = 0;

        if (sscanf(line, "# lane[%*[0-9]]: %*[0-9]:%127s%n", resource, &end) ==
            1) {
            add_lane(lanes, resource, line + end);
        } else if (sscanf(line,
                          "# resource %*[^:]: md %*s dev %*s flags %*s %127s",
                          resource) == 1) {
            json_array_append_new(offered, cts_json_text(resource));
        }
    }
    free(lines);
    return json_pack("{so so}", "offered", offered, "lanes", lanes);
}

char *cts_choice_transports(const json_t *choice)
{
    char *names = NULL, tl[CTS_WORD_MAX];
    const char *resource;
    json_t *use;

    json_object_foreach (json_object_get(choice, "lanes"), resource, use) {
        snprintf(tl, sizeof(tl), "%.*s", (int)strcspn(resource, "/"), resource);
        cts_add_word(&names, ", ", tl);
    }
    return names;
}
