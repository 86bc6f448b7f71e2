/*
 * libucs reads some settings while it is being loaded, too early for setenv()
 * in main(). So the program looks at its environment before any library has
 * been initialised, and starts itself again if something is missing.
 */
#include "runner/variables.h"

#include <string.h>
#include <unistd.h>

static const char *const wanted[] = {CTS_OWN_VARIABLES};

static bool is_set(char *const *environment, const char *entry)
{
    size_t length = strcspn(entry, "=") + 1;

    while ((*environment != NULL) &&
           (strncmp(*environment, entry, length) != 0)) {
        ++environment;
    }
    return *environment != NULL;
}

static void restart(char **argv, char **environment, size_t count)
{
    const char *fresh[count + CTS_COUNT(wanted) + 1];
    char program[4096] = "";
    size_t used        = count;

    memcpy(fresh, environment, count * sizeof(*fresh));
    for (size_t i = 0; i < CTS_COUNT(wanted); ++i) {
        if (!is_set(environment, wanted[i])) {
            fresh[used++] = wanted[i];
        }
    }
    fresh[used] = NULL;

    /* By its own path, so that the process keeps its name. */
    if ((used > count) &&
        (readlink("/proc/self/exe", program, sizeof(program) - 1) > 0)) {
        execve(program, argv, (char **)fresh);
    }
}

static void before_libraries(int argc, char **argv, char **environment)
{
    size_t count = 0;

    while (environment[count] != NULL) {
        ++count;
    }
    restart(argv, environment, count);
}

__attribute__((section(".preinit_array"),
               used)) static void (*const preinit)(int, char **,
                                                   char **) = before_libraries;
