#include "runner/libraries.h"

#include "results/folder.h"
#include "runner/manifest.h"
#include "runner/placement.h"

#include <glob.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *name;
    const char *folder;
} built_with[] = {CTS_LIBRARY_FOLDERS};

/* Adds the library's path to `copies` if it is not in its folder. */
static int note_copy(struct dl_phdr_info *object, size_t size, void *copies)
{
    for (size_t i = 0; i < CTS_COUNT(built_with); ++i) {
        if (cts_is_ucx_library(built_with[i].name, object->dlpi_name)) {
            char *own = cts_format("%s/%s", built_with[i].folder,
                                   basename(object->dlpi_name));

            if (!cts_is_same_file(own, object->dlpi_name)) {
                json_array_append_new(copies, cts_json_text(object->dlpi_name));
            }
            free(own);
        }
    }
    return 0;
}

static json_t *find_copies(void)
{
    json_t *copies = json_array();

    dl_iterate_phdr(note_copy, copies);
    return copies;
}

void cts_libraries_notice(json_t *notices)
{
    json_t *copies = find_copies();
    char *names    = cts_names_text(copies);

    if (json_array_size(copies) > 0) {
        cts_notice(notices,
                   "these are not the copies that uct-cts was built with: %s. "
                   "If that is not meant, look at LD_LIBRARY_PATH",
                   names);
    }
    free(names);
    json_decref(copies);
}

static bool is_of_open_mpi(const char *folder)
{
    char *pattern = cts_format("%s/libopen-pal.so*", folder);
    glob_t found;
    bool is_there = glob(pattern, 0, NULL, &found) == 0;

    globfree(&found);
    free(pattern);
    return is_there;
}

static bool has_brought(const char *folder, const json_t *copies)
{
    bool has = false;
    json_t *copy;
    size_t i;

    json_array_foreach (copies, i, copy) {
        char *path =
                cts_format("%s/%s", folder, basename(json_string_value(copy)));

        has |= cts_is_same_file(path, json_string_value(copy));
        free(path);
    }
    return has;
}

void cts_libraries_leave_open_mpi(char **argv)
{
    const char *path = getenv("LD_LIBRARY_PATH");
    char *kept       = NULL, *folders, *rest, program[PATH_MAX];
    bool has_left    = false;
    json_t *copies;

    if ((path == NULL) || (getenv("OMPI_COMM_WORLD_SIZE") == NULL)) {
        return;
    }
    copies  = find_copies();
    folders = rest = cts_format("%s", path);
    for (char *folder; (folder = strsep(&rest, ":")) != NULL;) {
        if (has_brought(folder, copies) && is_of_open_mpi(folder)) {
            has_left = true;
        } else if (folder[0] != '\0') {
            cts_add_word(&kept, ":", folder);
        }
    }
    if (has_left) {
        setenv("LD_LIBRARY_PATH", (kept != NULL) ? kept : "", true);
        /* By its own path, so that the process keeps its name. */
        if (realpath("/proc/self/exe", program) != NULL) {
            execv(program, argv);
        }
        cts_die("cannot start again without Open MPI's libraries: %m");
    }
    free(kept);
    free(folders);
    json_decref(copies);
}
