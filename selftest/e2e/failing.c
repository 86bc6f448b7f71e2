/*
 * A plugin of cases that misbehave on purpose, one way each, so that the
 * runner's verdicts can be tested without a faulty transport.
 */
#include <uct-cts/catalog.h>
#include <uct-cts/collective.h>
#include <uct-cts/config.h>
#include <uct-cts/host.h>
#include <uct-cts/ranks.h>

#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <ucs/debug/log_def.h>
#include <unistd.h>

#include <cmocka.h>

/* The target misbehaves while the initiator waits for it. */
#define FAILING(_name, _statement) \
    static void _name(cts_t *t) \
    { \
        if (cts_is(t, CTS_TARGET)) { \
            _statement; \
        } \
        cts_barrier(t); \
    } \
    CTS_CASE(_name, .area = "failing", .about = "Misbehaves on purpose.", \
             .rules = "SPEC-01")

CTS_RULES(failing, {.id = "SPEC-01", .level = CTS_MUST, .text = "Behave."},
          {.id = "SPEC-02", .level = CTS_SHOULD, .text = "Be polite."});

#define DEFECT(_id, _cases, ...) \
    { \
        .id = _id, .cases = _cases, .rule = "SPEC-01", \
        .summary = "Fails on purpose.", .evidence = "selftest/e2e/failing.c", \
        __VA_ARGS__ \
    }

CTS_DEFECTS(failing,
            DEFECT("listed", "*/failing/known*", .status = CTS_FAIL,
                   .finding = "listed"),
            DEFECT("hang", "*/failing/known_hang", .status = CTS_TIMEOUT,
                   .finding = "miracle"),
            DEFECT("slow", "*/failing/slow_wait", .status = CTS_TIMEOUT,
                   .finding = "second"),
            DEFECT("mended", "*/failing/passes", .status = CTS_FAIL,
                   .finding = "*"),
            DEFECT("old", "*/failing/fails", .status = CTS_FAIL, .finding = "*",
                   .until = "1.11"),
            DEFECT("other-build", "*/failing/fails", .status = CTS_FAIL,
                   .finding = "*", .build_ids = "0123abcd"));

static void *fault(void *arg)
{
    raise(SIGSEGV);
    return NULL;
}

static void *idle(void *arg)
{
    pause();
    return NULL;
}

static pthread_t start_thread(void *(*function)(void *))
{
    pthread_t thread;

    cts_check(NULL, "other", pthread_create(&thread, NULL, function, NULL) == 0,
              "no thread");
    return thread;
}

static void overrun_buffer(cts_t *t)
{
    cts_buffer_t *buffer = cts_guarded_alloc(cts_entity(t), 13);

    ((uint8_t *)buffer->data)[13] = 0;
    cts_buffer_free(buffer);
}

static void write_freed_buffer(cts_t *t)
{
    cts_buffer_t *buffer = cts_guarded_alloc(cts_entity(t), 100000);
    uint8_t *data        = buffer->data;

    cts_buffer_free(buffer);
    data[500] = 0;
}

static void print_much(void)
{
    for (unsigned i = 0; i < 100000; ++i) {
        printf("line %u of a flood\n", i);
    }
    cts_fail(NULL, "other", "after a flood");
}

/* Holds what a transport holds between creating a segment and unlinking it, and
 * tells the test the ids to look for. */
static void hold_segments(void)
{
    const char *ids_path = getenv("FAILING_IDS");
    char *name           = cts_format("/ucx_shm_failing_%x", getpid());
    int segment          = shmget(IPC_PRIVATE, 4096, IPC_CREAT | 0600);
    pid_t child          = fork();
    FILE *file;

    if (child == 0) {
        pause();
        _exit(EXIT_SUCCESS);
    }
    cts_check(NULL, "other",
              (segment >= 0) && (shm_open(name, O_CREAT | O_RDWR, 0600) >= 0),
              "no segments");
    file = (ids_path != NULL) ? fopen(ids_path, "w") : NULL;
    if (file != NULL) {
        fprintf(file, "%s %d %d %d %d\n", name, segment, getppid(), getpid(),
                child);
        fclose(file);
    }
    free(name);
    pause();
}

static void wait_a_second(void)
{
    double end = cts_now() + 1;

    cts_await(NULL, "second", "a second to pass", cts_now() > end);
}

FAILING(slow_wait, wait_a_second());
FAILING(passes, cts_check_equal(NULL, "other", cts_rank(t), cts_ranks(t) - 1));
FAILING(skips, cts_skip("unicorn", "lacks a unicorn"));
FAILING(warns, cts_expect("SPEC-02", "other", false, "rude"));
FAILING(warns_then_fails, (cts_expect("SPEC-02", "other", false, "rude"),
                           cts_fail(NULL, "other", "worse")));
FAILING(known, cts_fail(NULL, "listed", "as listed"));
FAILING(known_then_new, (cts_expect(NULL, "listed", false, "as listed"),
                         cts_fail(NULL, "other", "new")));
FAILING(known_other_rule, cts_fail("AM-01", "listed", "as listed"));
FAILING(known_hang, cts_await(NULL, "miracle", "a miracle", false));
FAILING(fails,
        (cts_context("step %d", 3), cts_check_equal(NULL, "other", 1 + 1, 3)));
FAILING(fails_in_cmocka, assert_int_equal(1 + 1, 3));
FAILING(fails_with_seed,
        cts_fail(NULL, "other", "%ju", (uintmax_t)cts_seed(t)));
FAILING(fails_with_markup,
        (puts("<b>\xff\x1b[2J"),
         cts_fail(NULL, "other", "\"<i>\xfe\x07 # x\nnot ok 9")));
FAILING(fails_after_flood, print_much());
FAILING(is_broken, cts_broken("plug it in"));
FAILING(crashes, fault(NULL));
FAILING(crashes_in_thread, pthread_join(start_thread(fault), NULL));
FAILING(aborts, abort());
FAILING(exits, _exit(EXIT_SUCCESS));
FAILING(is_killed, raise(SIGKILL));
FAILING(logs_error, ucs_error("an error of UCX"));
FAILING(overruns, overrun_buffer(t));
FAILING(writes_late, write_freed_buffer(t));
FAILING(leaks_descriptor,
        cts_check(NULL, "other", open("/dev/null", O_RDONLY) >= 0, "no file"));
FAILING(leaks_thread, start_thread(idle));
FAILING(leaks_mapping,
        (void)mmap(NULL, 1, PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
FAILING(sends_extra,
        cts_transfer_run(t, &(cts_transfer_params_t){.op     = CTS_AM_BCOPY,
                                                     .length = 9}));
FAILING(hangs, pause());
FAILING(hangs_in_wait, cts_await(NULL, "miracle", "a miracle", false));
FAILING(hangs_with_segments, hold_segments());

static void survives_peer(cts_t *t)
{
    cts_barrier_idle(t);
    if (cts_is(t, CTS_TARGET)) {
        cts_exit(t);
    }
    cts_await_exit(t, cts_peer(t));
    cts_barrier(t);
}

CTS_CASE(survives_peer, .area = "failing", .about = "Goes on without a rank.",
         .rules = "SPEC-01", .ranks = 3, .flags = CTS_NEEDS_PEER);

static void setting(cts_t *t)
{
    cts_fail(NULL, "other", "%s",
             cts_entity_setting(cts_entity(t), "FIFO_SIZE"));
}

#define SETTING(_name, ...) \
    static void _name(cts_t *t) \
    { \
        setting(t); \
    } \
    CTS_CASE(_name, .area = "failing", .about = "Tells a setting.", \
             .rules = "SPEC-01", .setup = CTS_SETUP_IFACE, \
             .config = CTS_SETTINGS(__VA_ARGS__))

SETTING(setting_set, {"FIFO_SIZE", "32"});
SETTING(setting_missing_fails, {"UNICORN", "1", CTS_MISSING_FAILS});
SETTING(setting_missing_skips, {"UNICORN", "1", CTS_MISSING_SKIPS});
SETTING(setting_missing_ignored, {"UNICORN", "1", CTS_MISSING_IGNORED});

/* The last of three ranks stops short of a collective that the others start. */
static void desert_team(cts_t *t, int signal)
{
    cts_coll_params_t params = {CTS_ALL_REDUCE, CTS_FLOAT, CTS_SUM, 100};
    cts_team_t *team         = cts_team_open(
                    t, &(cts_team_params_t){.room = cts_coll_room(&params, 3)});
    cts_coll_t *coll = cts_coll_create(team, &params);

    cts_coll_prepare(coll, 1);
    if (cts_is(t, CTS_TARGET)) {
        raise(signal);
    }
    cts_coll_start(coll);
    cts_coll_wait(coll);
}

static void team_hangs(cts_t *t)
{
    desert_team(t, SIGSTOP);
}

static void team_dies(cts_t *t)
{
    desert_team(t, SIGKILL);
}

CTS_CASE(team_hangs, .area = "failing", .about = "A rank stops.",
         .rules = "SPEC-01", .ranks = 3, .setup = CTS_SETUP_NOTHING);
CTS_CASE(team_dies, .area = "failing", .about = "A rank is killed.",
         .rules = "SPEC-01", .ranks = 3, .setup = CTS_SETUP_NOTHING);

static void *check_elsewhere(void *arg);

static void fail_after_thread(void)
{
    cts_context("the main thread");
    pthread_join(start_thread(check_elsewhere), NULL);
    raise(SIGSEGV);
}

FAILING(crashes_after_thread, fail_after_thread());

/* Keep this last: the rest of the file counts as another file. */
#line 9000 "elsewhere.c"
static void *check_elsewhere(void *arg)
{
    cts_context("another thread");
    cts_set_rule("AM-01");
    cts_await("AM-01", "other", "nothing", true);
    cts_check_equal("AM-01", "other", cts_page_size() > 0, true);
    return NULL;
}
