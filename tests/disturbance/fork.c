/*
 * Each rank forks as each step of the scenario begins. Only the parent is
 * judged: UCT promises a child nothing.
 */
#include <uct-cts/config.h>
#include <uct-cts/scenario.h>

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucs/debug/log_def.h>
#include <unistd.h>

static CTS_PER_JOB pid_t children[CTS_SCENARIO_CLOSE + 1];

/* Whatever happens in the child must not be reported as the rank's. */
static void leave_the_case(void)
{
    int nowhere = open("/dev/null", O_WRONLY);

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_DUMPABLE, 0);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    ucs_log_pop_handler();
    for (int number = 1; number < SIGRTMIN; ++number) {
        signal(number, SIG_DFL);
    }
}

static void open_and_close_iface(const cts_entity_t *parent,
                                 uct_worker_h worker)
{
    const cts_resource_t *resource = parent->resource;
    uct_iface_params_t params      = {
                 .field_mask = UCT_IFACE_PARAM_FIELD_OPEN_MODE |
                               UCT_IFACE_PARAM_FIELD_DEVICE,
                 .open_mode   = UCT_IFACE_OPEN_MODE_DEVICE,
                 .mode.device = {resource->tl, resource->device}};
    uct_iface_config_t *iface_config;
    uct_md_config_t *md_config;
    uct_iface_h iface;
    uct_md_h md;

    if ((uct_md_config_read(parent->component, NULL, NULL, &md_config) ==
         UCS_OK) &&
        (uct_md_open(parent->component, resource->md, md_config, &md) ==
         UCS_OK) &&
        (uct_md_iface_config_read(md, resource->tl, NULL, NULL,
                                  &iface_config) == UCS_OK) &&
        (uct_iface_open(md, worker, &params, iface_config, &iface) == UCS_OK)) {
        uct_iface_progress_enable(iface, UCT_PROGRESS_SEND | UCT_PROGRESS_RECV);
        uct_worker_progress(worker);
        uct_iface_close(iface);
        uct_md_close(md);
    }
}

static void use_ucx(const cts_entity_t *parent)
{
    ucs_async_context_t *async;
    uct_worker_h worker;

    if ((ucs_async_context_create(UCS_ASYNC_MODE_THREAD_MUTEX, &async) ==
         UCS_OK) &&
        (uct_worker_create(async, UCS_THREAD_MODE_SINGLE, &worker) == UCS_OK)) {
        open_and_close_iface(parent, worker);
        uct_worker_destroy(worker);
        ucs_async_context_destroy(async);
    }
}

static _Noreturn void run_child(const cts_t *t, const cts_entity_t *entity)
{
    leave_the_case();
    if (cts_param_is(t, "stays")) {
        pause();
    }
    /* A thread of the parent may have held a lock, which nobody will release.
     */
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 200000}}, NULL);
    if (cts_param_is(t, "uses_ucx")) {
        use_ucx(entity);
    }
    /* This runs the destructors of UCX's libraries. */
    exit(0);
}

static void fork_child(cts_t *t, cts_scenario_step_t step, cts_entity_t *entity)
{
    if (entity == NULL) {
        return;
    }
    children[step] = fork();
    if (children[step] == 0) {
        run_child(t, entity);
    } else if (children[step] < 0) {
        cts_broken("cannot fork: %m");
    } else if (!cts_param_is(t, "stays")) {
        waitpid(children[step], NULL, 0);
        children[step] = 0;
    }
}

static void child(cts_t *t)
{
    cts_scenario_run(t, &(cts_scenario_t){.on_step = fork_child});
    for (size_t i = 0; i < CTS_COUNT(children); ++i) {
        if (children[i] > 0) {
            kill(children[i], SIGKILL);
            waitpid(children[i], NULL, 0);
        }
    }
}

#define FORKS \
    .about      = "The parent's traffic works, whatever a forked child does.", \
    .rules      = "HOST-10", CTS_SCENARIO(CTS_FORKS | CTS_ANY_MODE), \
    .needs.also = "scenario"

CTS_CASE(child, .params = "exits stays uses_ucx", FORKS);

static void child_sockaddr(cts_t *t)
{
    child(t);
}

CTS_CASE(child_sockaddr, .params = "exits stays",
         .resource_type = CTS_RESOURCE_CM, FORKS);
