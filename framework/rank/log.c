#include "rank/rank.h"

#include <stdatomic.h>
#include <string.h>
#include <ucs/config/global_opts.h>
#include <ucs/debug/log_def.h>
#include <uct-cts/process.h>

/* So many warnings within one call of UCX show a loop that will not end. On a
 * busy host fewer must do, or a peer's wait would give up first. */
#define ENDLESS_WARNINGS      20000
#define SLOW_ENDLESS_WARNINGS 1000
#define SLOW_ENDLESS_SECONDS  2.0

static CTS_PER_JOB atomic_uint allowances;
static CTS_PER_JOB atomic_uint allowed_messages;
static CTS_PER_JOB atomic_bool peer_is_dead;

void cts_log_allow_dead_peer(bool allowed)
{
    peer_is_dead = allowed;
}

void cts_log_allow(void)
{
    ++allowances;
}

unsigned cts_log_forbid(void)
{
    --allowances;
    return atomic_exchange(&allowed_messages, 0);
}

static void watch_for_loop(const char *function)
{
    static __thread unsigned long last_round;
    static __thread unsigned warnings;
    static __thread double since;
    bool is_endless;

    warnings   = (cts_progress_rounds() == last_round) ? warnings + 1 : 0;
    last_round = cts_progress_rounds();
    since      = (warnings <= 1) ? cts_now() : since;
    is_endless =
            (warnings > ENDLESS_WARNINGS) ||
            ((warnings > SLOW_ENDLESS_WARNINGS) &&
             (cts_now() - since > SLOW_ENDLESS_SECONDS * cts_time_scale()));

    /* Only a thread that runs a rank has a phase. */
    if (is_endless && (cts_rank_state()->phase[0] != '\0')) {
        cts_end_case(CTS_TIMEOUT, NULL, CTS_ID("endless-log"),
                     "UCX logs without end in %s", function);
    }
}

static ucs_log_func_rc_t on_log(const char *file, unsigned line,
                                const char *function, ucs_log_level_t level,
                                const ucs_log_component_config_t *component,
                                const char *format, va_list args)
{
    char text[CTS_MESSAGE_MAX];
    va_list copy;

    /* UCP warns of variables for the transports that a case keeps from it. */
    if ((level == UCS_LOG_LEVEL_WARN) &&
        (strcmp(function, "ucs_config_parser_print_env_vars") == 0)) {
        return UCS_LOG_FUNC_RC_STOP;
    }
    va_copy(copy, args);
    vsnprintf(text, sizeof(text), format, copy);
    va_end(copy);
    fprintf(stderr, "rank %u: UCX %s %s:%u: %s\n",
            cts_finding_here(CTS_PASS, NULL, NULL).state.rank,
            ucs_log_level_names[level], basename(file), line, text);

    if (level == UCS_LOG_LEVEL_FATAL) {
        cts_end_case(CTS_CRASH, NULL, CTS_ID("ucx-fatal"),
                     "UCX gave up in %s: %s",
                     cts_fact("function", "%s", function), text);
    }
    if (level <= UCS_LOG_LEVEL_WARN) {
        watch_for_loop(function);
        if ((allowances > 0) || peer_is_dead) {
            ++allowed_messages;
        } else {
            cts_fact("function", "%s", function);
            cts_fact("log", "%s", text);
            cts_add_finding("ERR-15", CTS_ID("ucx-log"), "UCX logged in %s: %s",
                            function, text);
        }
    }
    return UCS_LOG_FUNC_RC_STOP;
}

void cts_log_watch(void)
{
    static bool is_watched;

    /* A variable or a ucx.conf may have chosen a level that hides warnings. */
    ucs_global_opts.log_component.log_level = CTS_MAX(
            ucs_global_opts.log_component.log_level, UCS_LOG_LEVEL_WARN);
    if (!is_watched) {
        is_watched = true;
        ucs_log_push_handler(on_log);
    }
}
