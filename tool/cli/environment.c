/*
 * libucs reads some settings while it is being loaded, too early for setenv()
 * in main(). So the program looks at its environment before any library has
 * been initialised, and starts itself again if something is missing.
 */
#include "cli.h"

#include "runner/variables.h"

#include <fcntl.h>
#include <signal.h>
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

static int abort_status = CTS_EXIT_USAGE;

/* libucs aborts as it is loaded if one of its own settings is wrong. */
static void on_abort(int number)
{
    static const char text[] =
            "uct-cts: UCX aborted as it was loaded, and would in any job; "
            "correct the UCX_ variable or the ucx.conf line that it complains "
            "of\n";

    _exit((write(STDERR_FILENO, text, sizeof(text) - 1) > 0) ? abort_status :
                                                               CTS_EXIT_USAGE);
}

void cts_libraries_loaded(void)
{
    struct sigaction action;

    sigaction(SIGABRT, NULL, &action);
    if (action.sa_handler == on_abort) {
        signal(SIGABRT, SIG_DFL);
    }
}

/* Or the first sockets and files would take the place of closed ones. */
static void open_standard_streams(void)
{
    int fd;

    do {
        fd = open("/dev/null", O_RDWR);
    } while ((fd >= 0) && (fd <= STDERR_FILENO));
    close(fd);
}

static void before_libraries(int argc, char **argv, char **environment)
{
    size_t count = 0;

    while (environment[count] != NULL) {
        ++count;
    }
    restart(argv, environment, count);
    open_standard_streams();
    if ((argc > 1) && (strcmp(argv[1], "doctor") == 0)) {
        abort_status = CTS_EXIT_RED;
    }
    signal(SIGABRT, on_abort);
}

__attribute__((section(".preinit_array"),
               used)) static void (*const preinit)(int, char **,
                                                   char **) = before_libraries;
