/*
 * How a case judges and waits. Everything here may be called from any thread
 * and from callbacks.
 *
 * A check that fails makes a finding. Its `rule` is the id of a rule, or NULL
 * for the one that cts_set_rule() set. Its `id` is a literal in lower case,
 * such as "flush-early". Known defects match a finding by its rule, id and
 * facts and never by its message, so an id must not change once it is released.
 */
#ifndef UCT_CTS_CHECK_H
#define UCT_CTS_CHECK_H

#include <ucs/type/status.h>
#include <uct-cts/util.h>

CTS_EXPORT_BEGIN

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

/* Ends the case on all ranks: as failed; as skipped, because the resource lacks
 * something; or as broken, because the host or the case itself is at fault. */
#define cts_fail(_rule, _id, ...) \
    CTS_AT(cts_end_case(CTS_FAIL, _rule, CTS_SITE(_rule, _id), __VA_ARGS__))
#define cts_skip(_id, ...) \
    CTS_AT(cts_end_case(CTS_SKIP, NULL, CTS_SKIP_ID(_id), __VA_ARGS__))
#define cts_broken(...) \
    CTS_AT(cts_end_case(CTS_BROKEN, NULL, NULL, __VA_ARGS__))

/* Ends the case unless the condition holds. */
#define cts_check(_rule, _id, _condition, ...) \
    (CTS_CONDITION(_condition) ? (void)0 : cts_fail(_rule, _id, __VA_ARGS__))

/* As cts_check(), but the case goes on, so that a known defect or a warning
 * hides none of the later checks. Gives the condition. */
#define cts_expect(_rule, _id, _condition, ...) \
    ((void)0, CTS_CONDITION(_condition) ? \
                      true : \
                      CTS_AT(cts_add_finding(_rule, CTS_SITE(_rule, _id), \
                                             __VA_ARGS__)))

#define cts_check_equal(_rule, _id, _found, _expected) \
    CTS_AT(cts_compare_values(_rule, CTS_SITE(_rule, _id), #_found, _found, \
                              _expected))

/* Their findings have the id "wrong-status", and the facts `call` and `status`.
 */
#define cts_check_ok(_rule, _call) \
    CTS_AT(cts_compare_status(CTS_RULE(_rule), #_call, _call, UCS_OK))
#define cts_check_status(_rule, _call, _expected) \
    CTS_AT(cts_compare_status(CTS_RULE(_rule), #_call, _call, _expected))

/* The rule that wrong data, a wait that runs out or a crash breaks from here
 * on. It starts as the first rule that the case cites. */
void cts_set_rule(const char *rule);

/* What the rank is working on, such as "length 13"; shown with any finding. A
 * thread that sets no context or rule has those of its rank. */
void cts_context(const char *format, ...) CTS_PRINTF(1, 2);
void cts_context_clear(void);

/* A fact is a KEY=VALUE that tells apart findings with one id. The first form
 * lasts as long as the context. The second is for the thread's next finding; it
 * gives the value back, so that it can stand among the arguments of the
 * message. */
void cts_context_fact(const char *key, const char *format, ...)
        CTS_PRINTF(2, 3);
const char *cts_fact(const char *key, const char *format, ...) CTS_PRINTF(2, 3);

/* A fact for all later findings of the process. */
void cts_lasting_fact(const char *key, const char *value);

#define cts_status_fact(_status) cts_fact("status", "%s", cts_ucs_name(_status))

/* The name of a status in the source, such as "NO_RESOURCE". */
const char *cts_ucs_name(ucs_status_t status);

/* A UCX warning or error breaks ERR-15, except between these two calls. The
 * second gives the number of them. */
void cts_log_allow(void);
unsigned cts_log_forbid(void);

/* Progresses until the condition holds, or ends the case as a timeout. `what`
 * finishes the sentence "gave up waiting for ...". The idle form makes no UCT
 * call. */
#define cts_await(_rule, _id, _what, _condition) \
    CTS_WAIT_UNTIL(_condition, CTS_WAIT_FOR(_rule, _id, _what), \
                   .progress = true)
#define cts_await_idle(_rule, _id, _what, _condition) \
    CTS_WAIT_UNTIL(_condition, CTS_WAIT_FOR(_rule, _id, _what))

/* Repeats a call such as a flush until it gives UCS_OK. Meanwhile it may give
 * only UCS_INPROGRESS or UCS_ERR_NO_RESOURCE. */
#define cts_await_ok(_rule, _id, _what, _call) \
    cts_await(_rule, _id, _what, cts_poll_status(_rule, #_call, _call))

/* Calls uct_worker_progress() once on each worker of the calling thread. */
unsigned cts_progress(void);

/* Progresses for this long, times --time-scale, so that an event that must not
 * happen has time to. Never use it to synchronise. */
void cts_progress_for(double seconds);

CTS_EXPORT_END
#include <uct-cts/check_impl.h>

#endif
