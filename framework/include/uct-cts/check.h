/*
 * How a case judges and waits. Everything here may be called from any thread
 * and from callbacks. A NULL rule stands for the one set by cts_set_rule().
 */
#ifndef UCT_CTS_CHECK_H
#define UCT_CTS_CHECK_H

typedef enum cts_status {
    CTS_PASS,
    CTS_SKIP,
    CTS_WARN,
    CTS_KNOWN,
    CTS_FAIL,
    CTS_CRASH,
    CTS_TIMEOUT,
    CTS_BROKEN,
    CTS_STATUS_LAST
} cts_status_t;

/* Notes the caller's line, so that a failure inside a verb points at the case
 * and not at the framework. */
#ifdef CTS_FRAMEWORK
#define CTS_AT(_expression) (_expression)
#else
#define CTS_AT(_expression) (cts_at(__FILE__, __LINE__), _expression)
#endif

void cts_at(const char *file, int line);

/* What the rank is working on, such as "length 13"; shown with any finding. */
void cts_context(const char *format, ...) CTS_PRINTF(1, 2);
void cts_context_clear(void);

/* The rule to blame for wrong data, a wait that runs out or a crash. It starts
 * as the first rule that the case cites. */
void cts_set_rule(const char *rule);

/* Ends the case on all ranks. */
_Noreturn void cts_end(cts_status_t status, const char *rule,
                       const char *format, ...) CTS_PRINTF(3, 4);

/* Records a broken rule and goes on. Always false. */
bool cts_record(const char *rule, const char *format, ...) CTS_PRINTF(2, 3);

#define cts_fail(_rule, ...) CTS_AT(cts_end(CTS_FAIL, _rule, __VA_ARGS__))
#define cts_skip(...)        CTS_AT(cts_end(CTS_SKIP, NULL, __VA_ARGS__))
#define cts_broken(...)      CTS_AT(cts_end(CTS_BROKEN, NULL, __VA_ARGS__))

/* Ends the case unless the condition holds. */
#define cts_check(_rule, _condition, ...) \
    (CTS_AT(_condition) ? (void)0 : cts_fail(_rule, __VA_ARGS__))

/* As cts_check(), but the case goes on, so that a known defect or a warning
 * hides none of the checks after it. Gives the condition. */
#define cts_expect(_rule, _condition, ...) \
    ((void)0, \
     CTS_AT(_condition) ? true : CTS_AT(cts_record(_rule, __VA_ARGS__)))

#define cts_check_equal(_rule, _found, _expected) \
    CTS_AT(cts_compare_numbers(_rule, #_found, _found, _expected))
#define cts_check_status(_rule, _call, _expected) \
    CTS_AT(cts_compare_status(_rule, #_call, _call, _expected))
#define cts_check_ok(_rule, _call) \
    CTS_AT(cts_compare_status(_rule, #_call, _call, UCS_OK))

void cts_compare_numbers(const char *rule, const char *what, uint64_t found,
                         uint64_t expected);
void cts_compare_status(const char *rule, const char *what, ucs_status_t found,
                        ucs_status_t expected);

/* The name of a status in the source, such as "NO_RESOURCE". */
const char *cts_ucs_name(ucs_status_t status);

/* A UCX warning or error breaks ERR-15, except between these two calls. The
 * second tells how many there were. */
void cts_log_allow(void);
unsigned cts_log_forbid(void);

typedef struct cts_wait {
    const char *rule;
    const char *what;
    bool progress;
    bool endless; /* Only the deadline of the whole case applies */
    bool hurry_checked;
    double start;
    double idle_since;
    unsigned idle_steps;
} cts_wait_t;

/* One round of a wait: progress if asked, give the CPU away if nothing
 * happened, and end the case as a timeout once the deadline has passed. */
void cts_wait_step(cts_wait_t *wait);

#define CTS_WAIT_UNTIL(_condition, ...) \
    do { \
        cts_wait_t cts_wait_ = {__VA_ARGS__}; \
        while (!CTS_AT(_condition)) { \
            CTS_AT(cts_wait_step(&cts_wait_)); \
        } \
    } while (0)

/* Progresses until the condition holds. The description finishes the sentence
 * "gave up waiting for ...". */
#define cts_await(_rule, _what, _condition) \
    CTS_WAIT_UNTIL(_condition, .rule = (_rule), .what = (_what), \
                   .progress = true)

/* The same without any UCT call. */
#define cts_await_idle(_rule, _what, _condition) \
    CTS_WAIT_UNTIL(_condition, .rule = (_rule), .what = (_what))

/* Progresses each worker of the calling thread once. */
unsigned cts_progress(void);

/* Whether the calling thread is inside that, as a callback may want to know. */
bool cts_is_progressing(void);

/* Progresses for this long, times the time scale, to give something that must
 * not happen its chance. Never a way to synchronise. */
void cts_progress_for(double seconds);

/* The multiplier for valgrind and emulators. */
double cts_time_scale(void);

#endif
