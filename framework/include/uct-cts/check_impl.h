/*
 * What the macros of check.h are made of. A case needs this only to write a
 * wait or a check of its own kind.
 */
#ifndef UCT_CTS_CHECK_IMPL_H
#define UCT_CTS_CHECK_IMPL_H

#include <uct-cts/check.h>

CTS_EXPORT_BEGIN

/* Records the caller's line, so that a failure inside the framework points at
 * the case. */
#ifdef CTS_FRAMEWORK
#define CTS_AT(_expression) (_expression)
#else
#define CTS_AT(_expression) (cts_at(__FILE__, __LINE__), _expression)
#endif

void cts_at(const char *file, int line);

/* The linker gathers the rule and id of each check in one section. The command
 * checks them as it starts, so a typing error shows before the check ever
 * fails. */
typedef struct cts_site {
    const char *rule; /* NULL unless it is a literal */
    const char *id;
    const char *file;
    int line;
    bool is_skip;
} cts_site_t;

#define CTS_SITE_OF(_rule, _id, _is_skip) \
    ({ \
        static const cts_site_t cts_site_ __attribute__(( \
                used, section("cts_sites"), aligned(sizeof(long)))) = { \
                __builtin_constant_p(_rule) ? (_rule) : NULL, "" _id, \
                __FILE__, __LINE__, _is_skip}; \
        "" _id; \
    })
#define CTS_SITE(_rule, _id) CTS_SITE_OF(_rule, _id, false)
#define CTS_ID(_id)          CTS_SITE(NULL, _id)
#define CTS_SKIP_ID(_id)     CTS_SITE_OF(NULL, _id, true)
#define CTS_RULE(_rule)      ((void)CTS_SITE(_rule, "wrong-status"), _rule)

/* A text in the place of a condition would always be true, so it does not
 * compile. */
#define CTS_CONDITION(_condition) \
    (({ \
         _Static_assert(!CTS_IS_TEXT(_condition), \
                        "a text stands where the condition belongs"); \
     }), \
     CTS_AT(_condition))
#define CTS_IS_TEXT(_value) \
    _Generic((_value), char * : true, const char * : true, default : false)

_Noreturn void cts_end_case(cts_status_t status, const char *rule,
                            const char *id, const char *format, ...)
        CTS_PRINTF(4, 5);

/* Records a finding and goes on. Always false. */
bool cts_add_finding(const char *rule, const char *id, const char *format, ...)
        CTS_PRINTF(3, 4);

void cts_compare_values(const char *rule, const char *id, const char *what,
                        uint64_t found, uint64_t expected);
void cts_compare_status(const char *rule, const char *call, ucs_status_t found,
                        ucs_status_t expected);
bool cts_poll_status(const char *rule, const char *call, ucs_status_t status);

/* The state of one wait. The caller sets the fields that it needs, and leaves
 * the private ones zero. */
typedef struct cts_wait {
    const char *rule;
    const char *what;
    bool progress;
    bool endless;         /* Only the deadline of the whole case applies */
    bool defects_checked; /* Private, as are the next three */
    double start;
    double idle_since;
    unsigned idle_steps;
    const char *id;
    bool spin;      /* Keep the CPU at first, as a timed loop must */
    unsigned spins; /* Private */
    bool brief;     /* It gets no more time in a slow case */
} cts_wait_t;

#define CTS_WAIT_FOR(_rule, _id, _what) \
    .rule = (_rule), .id = CTS_SITE(_rule, _id), .what = (_what)

/* One round of a wait: it progresses if asked, and gives the CPU away if
 * nothing happened. Once the wait timeout has passed, the first gives false and
 * the second ends the case. */
bool cts_wait_continue(cts_wait_t *wait);
void cts_wait_step(cts_wait_t *wait);

/* Starts the wait timeout again, for a wait that has seen traffic move. */
static inline void cts_wait_restart(cts_wait_t *wait)
{
    wait->defects_checked = false;
    wait->start           = 0;
    wait->idle_steps = wait->spins = 0;
}

#define CTS_WAIT_UNTIL(_condition, ...) \
    do { \
        cts_wait_t cts_wait_ = {__VA_ARGS__}; \
        while (!CTS_CONDITION(_condition)) { \
            CTS_AT(cts_wait_step(&cts_wait_)); \
        } \
    } while (0)

CTS_EXPORT_END
#endif
