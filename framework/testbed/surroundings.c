#include "testbed/surroundings.h"

#include "util/util.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    const char *name;
    const char *path;
} namespaces[] = {{"user", "/proc/self/ns/user"},
                  {"pid", "/proc/self/ns/pid"},
                  {"ipc", "/proc/self/ns/ipc"},
                  {"mount", "/proc/self/ns/mnt"},
                  {"network", "/proc/self/ns/net"}};

cts_surroundings_t cts_surroundings(void)
{
    cts_surroundings_t own = {.uid = geteuid()};
    struct stat file;

    for (size_t i = 0; i < CTS_COUNT(namespaces); ++i) {
        if (stat(namespaces[i].path, &file) == 0) {
            own.namespaces[i] = file.st_ino;
        }
    }
    return own;
}

void cts_surroundings_compare(const cts_surroundings_t *other,
                              char boundary[CTS_BOUNDARY_MAX])
{
    cts_surroundings_t own = cts_surroundings();
    char *names            = NULL;

    for (size_t i = 0; i < CTS_COUNT(namespaces); ++i) {
        if (own.namespaces[i] != other->namespaces[i]) {
            cts_add_word(&names, "+", namespaces[i].name);
        }
    }
    /* The uids of two user namespaces cannot be compared. */
    if ((own.namespaces[0] == other->namespaces[0]) &&
        (own.uid != other->uid)) {
        cts_add_word(&names, "+", "uid");
    }
    if (names != NULL) {
        cts_copy(boundary, CTS_BOUNDARY_MAX, names);
    }
    free(names);
}
