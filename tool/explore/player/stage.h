/*
 * The stage: a process for each rank, and a director that lets one of them act
 * at a time. A rank that is not acting makes no UCT call.
 */
#include <dirent.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <ucs/debug/log_def.h>
#include <uct/api/uct.h>
#include <unistd.h>

typedef struct step step_t;
typedef void (*action_t)(const step_t *step);

struct step {
    action_t play;
    int ep;
    int rank;
    int peer;
    int op;
    size_t length;
    int count;
};

typedef struct script {
    const char *component;
    const char *md;
    const char *transport;
    const char *device;
    const char *address; /* To listen on, for a connection manager */
    int ranks;
    double patience;     /* Seconds after which a wait has failed */
    const step_t *steps; /* Up to one without `play` */
} script_t;

typedef struct stage {
    ledger_t ledger;
    sem_t cue[MAX_RANKS];
    sem_t done;
    action_t action;
    step_t step;
    long result;
    pid_t pids[MAX_RANKS]; /* 0 once it has exited */
    bool logs_allowed;
    uint64_t notices[32768]; /* What the ranks tell each other */
} stage_t;

static const script_t *script;
static stage_t *stage;

/* What each rank has of its own. */
static struct {
    int rank;
    uct_component_h component;
    ucs_async_context_t *async;
    uct_worker_h worker;
    int descriptors;
} me;

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (1e-9 * (double)time.tv_nsec);
}

static bool is_violated(void)
{
    return ledger->rule[0] != '\0';
}

/* For a call in a rank that it cannot go on without. */
static void must(ucs_status_t status, const char *rule, const char *call)
{
    if (!require(status == UCS_OK, rule, "%s gave \"%s\"", call,
                 ucs_status_string(status))) {
        _exit(1);
    }
}

static void check_ranks_live(void)
{
    int status;

    for (int rank = 0; rank < script->ranks; ++rank) {
        if ((stage->pids[rank] != 0) &&
            (waitpid(stage->pids[rank], &status, WNOHANG) > 0)) {
            stage->pids[rank] = 0;
            require(false, "SEQ-01", "rank %d died: %s", rank,
                    WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) :
                                          "it exited");
        }
    }
}

/* Has the rank act, and gives its result. After a violation nobody acts. */
static long on(int rank, action_t action, const step_t *step)
{
    double deadline = now() + 10 + (10 * script->patience);
    struct timespec soon;

    if (is_violated() || (stage->pids[rank] == 0)) {
        return 0;
    }
    stage->action = action;
    stage->step   = *step;
    stage->result = 0;
    sem_post(&stage->cue[rank]);
    while (require(now() < deadline, "SEQ-01", "rank %d is stuck in a call",
                   rank) &&
           !is_violated()) {
        clock_gettime(CLOCK_REALTIME, &soon);
        soon.tv_sec += (soon.tv_nsec + 5000000) / 1000000000;
        soon.tv_nsec = (soon.tv_nsec + 5000000) % 1000000000;
        if (sem_timedwait(&stage->done, &soon) == 0) {
            return stage->result;
        }
        check_ranks_live();
    }
    return 0;
}

static long on_all(action_t action, const step_t *step)
{
    long sum = 0;

    for (int rank = 0; rank < script->ranks; ++rank) {
        sum += on(rank, action, step);
    }
    return sum;
}

static void end_rank(int rank)
{
    if (stage->pids[rank] != 0) {
        kill(stage->pids[rank], SIGKILL);
        waitpid(stage->pids[rank], NULL, 0);
        stage->pids[rank] = 0;
    }
}

static ucs_log_func_rc_t on_log(const char *file, unsigned line,
                                const char *function, ucs_log_level_t level,
                                const ucs_log_component_config_t *config,
                                const char *format, va_list args)
{
    char text[300];
    va_list copy;

    va_copy(copy, args);
    vsnprintf(text, sizeof(text), format, copy);
    va_end(copy);
    fprintf(stderr, "rank %d: UCX %s: %s\n", me.rank,
            ucs_log_level_names[level], text);
    if (!require(level != UCS_LOG_LEVEL_FATAL, "SEQ-01",
                 "rank %d died: UCX gave up in %s", me.rank, function)) {
        abort();
    }
    require((level > UCS_LOG_LEVEL_WARN) || stage->logs_allowed, "ERR-15",
            "rank %d logged a warning or an error in %s", me.rank, function);
    return UCS_LOG_FUNC_RC_STOP;
}

static int count_descriptors(void)
{
    DIR *folder = opendir("/proc/self/fd");
    int count   = 0;

    if (folder != NULL) {
        while (readdir(folder) != NULL) {
            ++count;
        }
        closedir(folder);
    }
    return count;
}

static void open_worker(void)
{
    uct_component_attr_t attr = {.field_mask = UCT_COMPONENT_ATTR_FIELD_NAME};
    uct_component_h *components;
    unsigned count;

    must(uct_query_components(&components, &count), "ENUM-01",
         "uct_query_components");
    for (unsigned i = 0; i < count; ++i) {
        must(uct_component_query(components[i], &attr), "ENUM-02",
             "uct_component_query");
        if (strcmp(attr.name, script->component) == 0) {
            me.component = components[i];
        }
    }
    uct_release_component_list(components);
    must((me.component != NULL) ? UCS_OK : UCS_ERR_NO_DEVICE, "ENUM-01",
         "the search for the component");
    /* Some components start their runtime only when they list their domains. */
    attr.field_mask = UCT_COMPONENT_ATTR_FIELD_MD_RESOURCE_COUNT;
    must(uct_component_query(me.component, &attr), "ENUM-04",
         "uct_component_query");
    me.descriptors = count_descriptors();
    must(ucs_async_context_create(UCS_ASYNC_MODE_THREAD_MUTEX, &me.async),
         "PROG-01", "ucs_async_context_create");
    must(uct_worker_create(me.async, UCS_THREAD_MODE_SINGLE, &me.worker),
         "PROG-01", "uct_worker_create");
}

static void close_worker(void)
{
    uct_worker_destroy(me.worker);
    ucs_async_context_destroy(me.async);
}

/* UCX's own thread may close its descriptors a moment later. */
static void check_leaks(void)
{
    double deadline = now() + script->patience;

    while ((count_descriptors() > me.descriptors) && (now() < deadline)) {
        usleep(500);
    }
    require(count_descriptors() <= me.descriptors, "IFACE-03",
            "gave up waiting for rank %d to close a file descriptor", me.rank);
}

static void run_rank(int rank)
{
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};

    me.rank = rank;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (size_t i = 0; i < sizeof(fatal) / sizeof(fatal[0]); ++i) {
        signal(fatal[i], SIG_DFL);
    }
    ucs_log_push_handler(on_log);
    for (;;) {
        if (sem_wait(&stage->cue[rank]) == 0) {
            stage->action(&stage->step);
            sem_post(&stage->done);
        }
    }
}

/* True if the contract held. If not, the ledger says how it broke. */
static bool play(const script_t *to_play)
{
    script = to_play;
    stage  = mmap(NULL, sizeof(*stage), PROT_READ | PROT_WRITE,
                  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (stage == MAP_FAILED) {
        perror("mmap");
        _exit(2);
    }
    ledger = &stage->ledger;
    sem_init(&stage->done, 1, 0);
    for (int rank = 0; rank < script->ranks; ++rank) {
        pid_t pid;

        sem_init(&stage->cue[rank], 1, 0);
        pid = fork();
        if (pid < 0) {
            perror("fork");
            _exit(2);
        } else if (pid == 0) {
            run_rank(rank);
        }
        stage->pids[rank] = pid;
    }

    for (const step_t *step = script->steps;
         (step->play != NULL) && !is_violated(); ++step) {
        step->play(step);
    }
    check_ranks_live();
    for (int rank = 0; rank < script->ranks; ++rank) {
        end_rank(rank);
    }
    return !is_violated();
}
