/*
 * The life of a rank process: from the task to the ranks that it owns, each run
 * of the body inside cmocka, and the check for leaks.
 */
#include "entity/gpu/gpu.h"
#include "entity/memory/memory.h"
#include "harness/harness.h"
#include "model/registry.h"
#include "testbed/process.h"

#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <uct-cts/gpu.h>
#include <unistd.h>

#include <cmocka.h>
#include <uct-cts/config.h>

static cts_t *ranks;
static unsigned rank_count;
static CTS_PER_JOB bool has_ended;

/* The streams that the process was given, and /dev/null. */
static int output = -1, errors, nowhere;

static void share_settings(const cts_task_t *task)
{
    const cts_variant_t *variant;
    cts_setting_t *settings = NULL;
    size_t count            = 0;

    if (cts_case_find(task->area, task->name)->each &
        CTS_EACH_FAILURE_VARIANT) {
        for (const cts_setting_t *s = cts_failure_config(task->resources);
             s->key != NULL; ++s) {
            *CTS_APPEND(settings, count) = *s;
        }
    }
    for (size_t i = 0; (i < CTS_SETTINGS_MAX) && task->settings[i][0]; ++i) {
        char *key   = cts_format("%s", task->settings[i]);
        char *value = strchr(key, '=');

        if (value == NULL) {
            cts_site_reset(key);
            free(key);
            continue;
        }
        *value++ = '\0';
        *CTS_APPEND(settings, count) =
                (cts_setting_t){key, value, CTS_MISSING_IGNORED};
    }
    for (size_t i = 0; (variant = cts_variant_at(task->resources, i)) != NULL;
         ++i) {
        if (strcmp(variant->name, task->instance.variant) == 0) {
            for (const cts_setting_t *s = variant->config; s->key != NULL;
                 ++s) {
                *CTS_APPEND(settings, count) = *s;
            }
        }
    }
    CTS_APPEND(settings, count)->key = NULL;
    cts_settings_share(settings);
}

/* The device's local CPUs, as far as the process may use them. */
static void bind_to_cpus(const cts_task_t *task, const cts_resource_t *resource)
{
    cpu_set_t cpus;

    if (task->has_cpus) {
        if (sched_setaffinity(0, sizeof(task->cpus), &task->cpus) != 0) {
            cts_broken("cannot run on the CPUs of --cpus: %m");
        }
    } else if (sched_getaffinity(0, sizeof(cpus), &cpus) == 0) {
        cpu_set_t local = cts_resource_cpus(resource);

        CPU_AND(&cpus, &cpus, &local);
        if (CPU_COUNT(&cpus) > 0) {
            sched_setaffinity(0, sizeof(cpus), &cpus);
        }
    }
}

static void create_ranks(const cts_task_t *task, const cts_case_t *test_case)
{
    const cts_layout_t *layout = &task->instance.layout;
    unsigned first             = cts_process_index() * layout->per_process;

    rank_count = CTS_MIN(layout->per_process, layout->ranks - first);
    ranks      = cts_alloc(rank_count * sizeof(*ranks));
    for (unsigned i = rank_count; i-- > 0;) {
        cts_t *t = &ranks[i];

        t->task              = task;
        t->test_case         = test_case;
        t->rank              = first + i;
        t->instance          = task->instance;
        t->instance.resource = cts_task_resource(task, t->rank);
        t->instance.local    = cts_memory_find(task->local_memory);
        t->instance.remote   = cts_memory_find(task->remote_memory);
        t->locals            = layout->threads ? t : ranks;
        t->local_count       = layout->threads ? 1 : rank_count;
        t->eps               = cts_alloc(layout->ranks * sizeof(uct_ep_h));
        t->gone              = (layout->threads || (i == rank_count - 1)) ?
                                       cts_alloc(layout->ranks * sizeof(bool)) :
                                       ranks[rank_count - 1].gone;

        cts_rank_select(t->rank);
        cts_at(test_case->file, test_case->line);
        CTS_FOR_WORDS (rule, task->rules) {
            cts_set_rule(rule);
            break;
        }
    }
}

static void *run_body(void *arg)
{
    cts_t *t = arg;

    cts_rank_select(t->rank);
    if (!(t->test_case->flags & CTS_FORKS)) {
        cts_gpu_attach(t);
    }
    cts_setup(t);
    if ((t->test_case->trials != NULL) && (cts_trial(t)[0] == '\0')) {
        t->test_case->trials(t);
    } else {
        t->test_case->body(t);
    }
    cts_teardown(t);
    return NULL;
}

static void run_ranks(void)
{
    size_t count       = ranks->instance.layout.threads ? rank_count : 1;
    pthread_t *threads = cts_alloc(count * sizeof(*threads));

    for (size_t i = 1; i < count; ++i) {
        if (pthread_create(&threads[i], NULL, run_body, &ranks[i]) != 0) {
            cts_broken("cannot start a thread; raise `ulimit -u`");
        }
    }
    run_body(ranks);
    for (size_t i = 1; i < count; ++i) {
        pthread_join(threads[i], NULL);
    }
    free(threads);
}

/* What UCX sets up once and keeps is not a leak. */
static void warm_up(const cts_t *t)
{
    const cts_registry_t *registry = cts_registry();

    if (t->task->lists_all || (t->test_case->flags & CTS_ALL_COMPONENTS)) {
        cts_log_allow();
        free(cts_resources_enumerate(&(size_t){0}));
        cts_log_forbid();
    }
    cts_component(t->instance.resource->component);
    for (size_t i = 0; i < registry->transport_count; ++i) {
        const cts_transport_t *transport = registry->transports[i];

        if ((transport->warm_up != NULL) &&
            cts_transport_covers(transport, t->instance.resource)) {
            transport->warm_up();
        }
    }
}

/* cmocka's banners are no part of the log. */
static void silence_output(void)
{
    fflush(stdout);
    dup2(nowhere, STDOUT_FILENO);
}

static void test_function(void **state)
{
    /* cmocka has hooked the signals, and would hide a crash. */
    cts_take_signals();
    fflush(stdout);
    dup2(output, STDOUT_FILENO);

    if (ranks->test_case->flags & CTS_INTERNAL) {
        run_ranks();
    } else {
        if (ranks->test_case->enter != NULL) {
            ranks->test_case->enter(ranks);
        }
        warm_up(ranks);
        cts_leak_check_begin();
        run_ranks();
        cts_leak_check_end(cts_gpu_in_use() ||
                           cts_resource_is_gpu(ranks->instance.resource));
    }
    has_ended = true;
    silence_output();
    dup2(nowhere, STDERR_FILENO);
}

/* A GPU's kernels know only the fixed guard bytes. */
static void choose_guards(const cts_task_t *task, const cts_case_t *test_case)
{
    const cts_instance_t *instance = &ranks->instance;

    if (!(test_case->flags &
          (CTS_FIXED_GUARDS | CTS_INTERNAL | CTS_NEEDS_GPU)) &&
        !cts_resource_is_gpu(instance->resource) &&
        (instance->local == &cts_host_memory) &&
        (instance->remote == &cts_host_memory)) {
        cts_guards_choose(task->seed);
    }
}

static void end_as_broken(const char *message)
{
    cts_end_case(CTS_BROKEN, NULL, NULL, "%s", message);
}

static void start_process(const cts_task_t *task)
{
    output  = dup(STDOUT_FILENO);
    errors  = dup(STDERR_FILENO);
    nowhere = open("/dev/null", O_WRONLY);
    cts_take_signals();
    cts_die_through(end_as_broken);

    /* With these, cmocka would leave the case out, or write to a file. */
    CTS_FOR_WORDS (
            name,
            "CMOCKA_TEST_FILTER CMOCKA_SKIP_FILTER CMOCKA_MESSAGE_OUTPUT") {
        unsetenv(name);
    }
    if (task->needs_no_gpu) {
        cts_modules_spare_gpus();
    }
    if (cts_process_shm()->stays_warm) {
        cts_warm_save();
    }
}

static void run_task(const void *arg)
{
    const cts_task_t *task          = arg;
    const cts_case_t *test_case     = cts_case_find(task->area, task->name);
    const struct CMUnitTest tests[] = {{task->name, test_function}};

    if (output < 0) {
        start_process(task);
    } else {
        cts_warm_restore();
    }
    cts_components_avoid(task->crashing_components);
    if (test_case == NULL) {
        cts_broken("this host has no case %s/%s", task->area, task->name);
    }
    create_ranks(task, test_case);
    if (test_case->flags & CTS_EXCEEDS_LIMITS) {
        cts_waive_limits();
    }
    if (test_case->flags & CTS_ONE_RULE) {
        cts_pin_rule();
    }
    if ((test_case->trials != NULL) && (cts_trial(ranks)[0] != '\0')) {
        cts_lasting_fact("trial", cts_trial(ranks));
    }
    share_settings(task);
    choose_guards(task, test_case);
    if (task->instance.as_ucp) {
        cts_setup_as_ucp();
    }
    if (cts_key_packer_of(ranks->instance.resource) != NULL) {
        cts_key_pack_with(cts_key_packer_of(ranks->instance.resource));
    }
    bind_to_cpus(task, ranks->instance.resource);
    cts_wait_configure(task);
    cts_log_watch();

    silence_output();
    cmocka_set_message_output(CM_OUTPUT_STDOUT);
    if (cmocka_run_group_tests(tests, NULL, NULL) != 0) {
        cts_fail(NULL, "cmocka-assertion",
                 "a cmocka assertion failed; see the log");
    }
    if (!has_ended) {
        cts_fail(NULL, "cmocka-assertion",
                 "cmocka skipped or stopped the case; use cts_skip()");
    }
    dup2(errors, STDERR_FILENO);
}

const cts_program_t cts_task_program = {cts_preload, run_task};
