/*
 * Loading UCX's modules is a fifth of the cost of a short case, so the spawner
 * does it once. But some modules start a GPU driver as they load or count their
 * devices. No forked child could use that driver, and most need none. An
 * attempt in a child tells whether there are such modules.
 */
#include "harness/harness.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <ucs/config/global_opts.h>
#include <uct-cts/process.h>
#include <unistd.h>

#define LOAD_SECONDS 20

/* gda is the part of the mlx5 module that uses CUDA. */
#define WITHOUT_GPUS "^cuda,gda,rocm,ze,gaudi"

void cts_modules_spare_gpus(void)
{
    char chosen[CTS_WORD_MAX];

    if ((ucs_global_opts_get_value("MODULES", chosen, sizeof(chosen)) ==
         UCS_OK) &&
        (strcmp(chosen, "all") == 0)) {
        ucs_global_opts_set_value("MODULES", WITHOUT_GPUS);
    }
}

static void load_modules(bool count_domains)
{
    uct_component_attr_t attr = {
            .field_mask = UCT_COMPONENT_ATTR_FIELD_MD_RESOURCE_COUNT};
    uct_component_h *components;
    unsigned count;

    if (uct_query_components(&components, &count) == UCS_OK) {
        while (count_domains && (count > 0)) {
            uct_component_query(components[--count], &attr);
        }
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
    load_modules(true);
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
        load_modules(false);
    }
}
