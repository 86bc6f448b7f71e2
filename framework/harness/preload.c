/*
 * Loading UCX's modules is a fifth of the cost of a short case, so the spawner
 * does it once. But some modules start a GPU driver as they load, which no
 * forked child can then use; an attempt in a child tells which kind these are.
 */
#include "harness/harness.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <uct-cts/process.h>
#include <unistd.h>

#define LOAD_SECONDS 20

static void load_modules(void)
{
    uct_component_h *components;
    unsigned count;

    if (uct_query_components(&components, &count) == UCS_OK) {
        uct_release_component_list(components);
    }
}

static _Noreturn void try_loading(void)
{
    int nowhere = open("/dev/null", O_WRONLY);
    cts_usage_t before, after;

    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    alarm(LOAD_SECONDS);
    before = cts_usage();
    load_modules();
    after = cts_usage();
    _exit(((after.threads == before.threads) &&
           (after.descriptors == before.descriptors) &&
           (after.shared_mappings == before.shared_mappings)) ?
                  EXIT_SUCCESS :
                  EXIT_FAILURE);
}

void cts_preload(void)
{
    pid_t child = fork();
    int wait_status;

    if (child == 0) {
        try_loading();
    }
    cts_prepare_signals();
    if ((child > 0) && (waitpid(child, &wait_status, 0) == child) &&
        (wait_status == 0)) {
        load_modules();
    }
}
