/*
 * libucs reads some settings while it is being loaded, too early for setenv()
 * in main(). So the program looks at its environment before any library has
 * been initialised, and starts itself again if something is missing.
 */
#include "util/util.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

static const char *const wanted[] = {
        /* The ranks turn signals into verdicts themselves. */
        "UCX_HANDLE_ERRORS=none",
        /* UCX would take SIGHUP. */
        "UCX_DEBUG_SIGNO=0",
        /* Saves 400 ms; no other thread runs while the hooks are installed. */
        "UCX_MEM_BISTRO_GRACE_DURATION=0"};

/* These levels would hide warnings from the check for them. */
static bool is_too_quiet(const char *entry)
{
    return (strcasecmp(entry, "UCX_LOG_LEVEL=error") == 0) ||
           (strcasecmp(entry, "UCX_LOG_LEVEL=fatal") == 0);
}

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
    size_t used        = 0;
    bool changed       = false;

    for (size_t i = 0; i < count; ++i) {
        if (is_too_quiet(environment[i])) {
            changed = true;
        } else {
            fresh[used++] = environment[i];
        }
    }
    for (size_t i = 0; i < CTS_COUNT(wanted); ++i) {
        if (!is_set(environment, wanted[i])) {
            fresh[used++] = wanted[i];
            changed       = true;
        }
    }
    fresh[used] = NULL;

    /* By its own path, so that the process keeps its name. */
    if (changed &&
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
