/* The controller forks a process for each rank, and has one rank at a time run
 * an action. Between its actions a rank makes no UCT call, not even progress.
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
    double wait_timeout; /* Seconds after which a wait has failed */
    const step_t *steps; /* Ends with a step whose `play` is NULL */
} script_t;

/* The memory that the controller and all ranks share. */
typedef struct shared {
    oracle_t oracle;
    sem_t start[MAX_RANKS];
    sem_t done;
    action_t action;
    step_t step;
    long result;
    pid_t pids[MAX_RANKS]; /* 0 once it has exited */
    bool logs_allowed;
    uint64_t exchange[32768]; /* Holds iface_shared_t or cm_shared_t */
} shared_t;

static const script_t *script;
static shared_t *shared;

/* The state that is private to each rank. */
static struct {
    int rank;
    uct_component_h component;
    ucs_async_context_t *async;
    uct_worker_h worker;
    int descriptors;
} self;

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (1e-9 * (double)time.tv_nsec);
}

/* Requires UCS_OK, unless an error is allowed. */
static bool require_ok(ucs_status_t status, bool error_allowed,
                       const char *rule, const char *call)
{
    return check(
            (status == UCS_OK) || error_allowed,
            (violation_t){FAILED, rule, "wrong-status", call, true, status},
            "%s gave \"%s\"", call, ucs_status_string(status));
}

/* The same for a call without which the rank cannot go on. */
static void must(ucs_status_t status, const char *rule, const char *call)
{
    if (!require_ok(status, false, rule, call)) {
        _exit(1);
    }
}

static void check_ranks_live(void)
{
    int status;

    for (int rank = 0; rank < script->ranks; ++rank) {
        if ((shared->pids[rank] != 0) &&
            (waitpid(shared->pids[rank], &status, WNOHANG) > 0)) {
            int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;

            shared->pids[rank] = 0;
            check(false,
                  (violation_t){CRASHED, "SEQ-01", number ? "signal" : "exit",
                                .signal = number},
                  "rank %d died: %s", rank,
                  number ? strsignal(number) : "it exited");
        }
    }
}

/* Runs the action in the rank, and returns what it left in shared->result.
 * After a violation it does nothing. */
static long in_rank(int rank, action_t action, const step_t *step)
{
    double deadline = now() + 10 + (10 * script->wait_timeout);
    struct timespec soon;

    if (oracle->violated || (shared->pids[rank] == 0)) {
        return 0;
    }
    shared->action = action;
    shared->step   = *step;
    shared->result = 0;
    sem_post(&shared->start[rank]);
    while (check(now() < deadline,
                 (violation_t){TIMED_OUT, "SEQ-01", "call-never-returns"},
                 "rank %d is stuck in a call", rank) &&
           !oracle->violated) {
        clock_gettime(CLOCK_REALTIME, &soon);
        soon.tv_sec += (soon.tv_nsec + 5000000) / 1000000000;
        soon.tv_nsec = (soon.tv_nsec + 5000000) % 1000000000;
        if (sem_timedwait(&shared->done, &soon) == 0) {
            return shared->result;
        }
        check_ranks_live();
    }
    return 0;
}

static long in_all_ranks(action_t action, const step_t *step)
{
    long sum = 0;

    for (int rank = 0; rank < script->ranks; ++rank) {
        sum += in_rank(rank, action, step);
    }
    return sum;
}

static long in_owner(action_t action, const step_t *step)
{
    return in_rank(oracle->eps[step->ep].rank, action, step);
}

/* From here on the endpoint may fail or lose data, and UCX may log that. */
static void mark_peer_gone(int ep)
{
    oracle->eps[ep].peer_gone = oracle->eps[ep].lossy = shared->logs_allowed =
            true;
}

static void end_rank(int rank)
{
    if (shared->pids[rank] != 0) {
        kill(shared->pids[rank], SIGKILL);
        waitpid(shared->pids[rank], NULL, 0);
        shared->pids[rank] = 0;
    }
}

static ucs_log_func_rc_t on_log(const char *file, unsigned line,
                                const char *function, ucs_log_level_t level,
                                const ucs_log_component_config_t *config,
                                const char *format, va_list args)
{
    bool fatal            = level == UCS_LOG_LEVEL_FATAL;
    violation_t violation = {fatal ? CRASHED : FAILED,
                             fatal ? "SEQ-01" : "ERR-15",
                             fatal ? "ucx-fatal" : "ucx-log"};
    char text[300];
    va_list copy;

    va_copy(copy, args);
    vsnprintf(text, sizeof(text), format, copy);
    va_end(copy);
    fprintf(stderr, "rank %d: UCX %s: %s\n", self.rank,
            ucs_log_level_names[level], text);
    snprintf(violation.function, sizeof(violation.function), "%s", function);
    if (!check(!fatal, violation, "rank %d died: UCX gave up in %s", self.rank,
               function)) {
        abort();
    }
    check((level > UCS_LOG_LEVEL_WARN) || shared->logs_allowed, violation,
          "rank %d logged a warning or an error in %s", self.rank, function);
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
            self.component = components[i];
        }
    }
    uct_release_component_list(components);
    must((self.component != NULL) ? UCS_OK : UCS_ERR_NO_DEVICE, "ENUM-01",
         "the search for the component");
    /* Some components open descriptors when they first list their MDs. */
    attr.field_mask = UCT_COMPONENT_ATTR_FIELD_MD_RESOURCE_COUNT;
    must(uct_component_query(self.component, &attr), "ENUM-04",
         "uct_component_query");
    self.descriptors = count_descriptors();
    must(ucs_async_context_create(UCS_ASYNC_MODE_THREAD_MUTEX, &self.async),
         "PROG-01", "ucs_async_context_create");
    must(uct_worker_create(self.async, UCS_THREAD_MODE_SINGLE, &self.worker),
         "PROG-01", "uct_worker_create");
}

static void close_worker(void)
{
    uct_worker_destroy(self.worker);
    ucs_async_context_destroy(self.async);
}

/* UCX's async thread may close its descriptors a moment later. */
static void check_leaks(void)
{
    double deadline = now() + script->wait_timeout;

    while ((count_descriptors() > self.descriptors) && (now() < deadline)) {
        usleep(500);
    }
    check(count_descriptors() <= self.descriptors,
          (violation_t){TIMED_OUT, "IFACE-03", "descriptor-leak"},
          "gave up waiting for rank %d to close a file descriptor", self.rank);
}

static void run_rank(int rank)
{
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};

    self.rank = rank;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (size_t i = 0; i < sizeof(fatal) / sizeof(fatal[0]); ++i) {
        signal(fatal[i], SIG_DFL);
    }
    ucs_log_push_handler(on_log);
    for (;;) {
        if (sem_wait(&shared->start[rank]) == 0) {
            shared->action(&shared->step);
            sem_post(&shared->done);
        }
    }
}

/* Returns true if no rule was broken. Otherwise the oracle has the violation.
 */
static bool play(const script_t *to_play)
{
    script = to_play;
    shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE,
                  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) {
        perror("mmap");
        _exit(2);
    }
    oracle = &shared->oracle;
    sem_init(&shared->done, 1, 0);
    for (int rank = 0; rank < script->ranks; ++rank) {
        pid_t pid;

        sem_init(&shared->start[rank], 1, 0);
        pid = fork();
        if (pid < 0) {
            perror("fork");
            _exit(2);
        } else if (pid == 0) {
            run_rank(rank);
        }
        shared->pids[rank] = pid;
    }

    for (const step_t *step = script->steps;
         (step->play != NULL) && !oracle->violated; ++step) {
        step->play(step);
    }
    check_ranks_live();
    for (int rank = 0; rank < script->ranks; ++rank) {
        end_rank(rank);
    }
    return !oracle->violated;
}
