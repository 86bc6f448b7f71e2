/*
 * Keeps the state of each rank and thread, and sends findings to the runner.
 */
#include "model/registry.h"
#include "rank/rank.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>

/* A fault that repeats on every operation must not flood the runner. */
#define MAX_FINDINGS 32

/* A thread that runs a rank keeps its state in the job's shared memory. Any
 * other thread, whether UCX's or the case's, has one of its own. */
static __thread cts_rank_state_t *selected;
static __thread cts_rank_state_t own_state;
static __thread const char *last_file;
static __thread char next_facts[CTS_FACTS_MAX];

static CTS_PER_JOB char lasting_facts[CTS_FACTS_MAX];
static CTS_PER_JOB bool rule_is_pinned;

void cts_rank_select(unsigned rank)
{
    selected  = &cts_process_shm()->states[rank];
    last_file = NULL;
}

cts_rank_state_t *cts_rank_state(void)
{
    return (selected != NULL) ? selected : &own_state;
}

void cts_at(const char *file, int line)
{
    cts_rank_state_t *state = cts_rank_state();

    state->line = line;
    if (file != last_file) {
        last_file = file;
        while (strncmp(file, "../", 3) == 0) {
            file += 3;
        }
        /* Of a path that is too long, the end says more. */
        CTS_COPY(state->file,
                 file + strlen(file) -
                         CTS_MIN(strlen(file), sizeof(state->file) - 1));
    }
}

/* Text that does not fit ends in "...". */
static void format_into(char *text, size_t size, const char *format,
                        va_list args)
{
    if ((size_t)vsnprintf(text, size, format, args) >= size) {
        stpcpy(text + size - sizeof("..."), "...");
    }
}

#define FORMAT_INTO(_array, _format) \
    do { \
        va_list args; \
        va_start(args, _format); \
        format_into(_array, sizeof(_array), _format, args); \
        va_end(args); \
    } while (0)

void cts_context(const char *format, ...)
{
    cts_context_clear();
    FORMAT_INTO(cts_rank_state()->context, format);
}

void cts_context_clear(void)
{
    cts_rank_state()->context[0] = '\0';
    CTS_COPY(cts_rank_state()->facts, lasting_facts);
}

void cts_lasting_fact(const char *key, const char *value)
{
    cts_facts_set(lasting_facts, key, value);
    cts_facts_set(cts_rank_state()->facts, key, value);
}

void cts_context_fact(const char *key, const char *format, ...)
{
    char value[CTS_FACTS_MAX];

    FORMAT_INTO(value, format);
    cts_facts_set(cts_rank_state()->facts, key, value);
}

const char *cts_fact(const char *key, const char *format, ...)
{
    /* One message may take several. */
    static __thread char values[4][CTS_FACTS_MAX / 2];
    static __thread unsigned count;
    unsigned index = count++ % CTS_COUNT(values);

    FORMAT_INTO(values[index], format);
    cts_facts_set(next_facts, key, values[index]);
    return values[index];
}

void cts_set_rule(const char *rule)
{
    if (!rule_is_pinned) {
        CTS_COPY(cts_rank_state()->rule, rule);
    }
}

void cts_pin_rule(void)
{
    rule_is_pinned = true;
}

/* A thread that runs no rank speaks for the first one of the process, in all
 * that it has not set itself. */
static cts_rank_state_t current_state(void)
{
    const cts_job_shm_t *shm = cts_process_shm();
    cts_rank_state_t state;

    if ((selected != NULL) || (shm == NULL)) {
        return *cts_rank_state();
    }
    state = shm->states[(size_t)cts_process_index() * shm->per_process];
    if (own_state.file[0] != '\0') {
        CTS_COPY(state.file, own_state.file);
        state.line = own_state.line;
    }
    if (own_state.rule[0] != '\0') {
        CTS_COPY(state.rule, own_state.rule);
    }
    if (own_state.context[0] != '\0') {
        CTS_COPY(state.context, own_state.context);
        CTS_COPY(state.facts, own_state.facts);
    }
    return state;
}

cts_finding_t cts_finding_here(cts_status_t status, const char *rule,
                               const char *id)
{
    cts_finding_t finding = {
            .status = status, .ends_case = true, .state = current_state()};

    if ((rule != NULL) && !rule_is_pinned) {
        CTS_COPY(finding.state.rule, rule);
    }
    if (cts_process_boundary() != NULL) {
        cts_facts_set(finding.state.facts, "boundary", cts_process_boundary());
    }
    CTS_COPY(finding.id, (id != NULL) ? id : "");
    return finding;
}

static void report(cts_finding_t *finding)
{
    const char *rule = finding->state.rule;

    CTS_FOR_WORDS (fact, next_facts) {
        char *value = fact;
        char *key   = strsep(&value, "=");

        cts_facts_set(finding->state.facts, key, value);
    }
    next_facts[0] = '\0';
    if ((finding->status == CTS_FAIL) && (rule[0] != '\0') &&
        (cts_registry()->rule_count > 0) && (cts_rule_find(rule) == NULL)) {
        finding->status = CTS_BROKEN;
        snprintf(finding->message, sizeof(finding->message),
                 "a check failed that names the unknown rule %s", rule);
    }
    if (cts_process_shm() == NULL) {
        cts_die("%s", finding->message);
    }
    cts_process_report(CTS_FRAME_FINDING, finding->state.rank, finding,
                       sizeof(*finding));
}

void cts_end_case(cts_status_t status, const char *rule, const char *id,
                  const char *format, ...)
{
    cts_finding_t finding = cts_finding_here(status, rule, id);

    FORMAT_INTO(finding.message, format);
    report(&finding);
    cts_process_await_kill();
}

bool cts_add_finding(const char *rule, const char *id, const char *format, ...)
{
    static CTS_PER_JOB atomic_uint count;
    cts_finding_t finding = cts_finding_here(CTS_FAIL, rule, id);

    /* Dropping the rest could let known defects hide a new one. */
    cts_check(rule, "too-many-findings", count++ < MAX_FINDINGS,
              "more than %d findings on one process", MAX_FINDINGS);
    finding.ends_case = false;
    FORMAT_INTO(finding.message, format);
    report(&finding);
    return false;
}

void cts_compare_values(const char *rule, const char *id, const char *what,
                        uint64_t found, uint64_t expected)
{
    if (found != expected) {
        cts_end_case(CTS_FAIL, rule, id,
                     "%s is %ju (0x%jx), expected %ju (0x%jx)", what,
                     (uintmax_t)found, (uintmax_t)found, (uintmax_t)expected,
                     (uintmax_t)expected);
    }
}
