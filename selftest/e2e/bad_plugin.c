/* Built once for each way in which a plugin can be unfit. */
#include <uct-cts/catalog.h>

#if defined(BAD_other_suite)
#undef CTS_VERSION
#define CTS_VERSION "0.0.1"
#elif defined(BAD_other_ucx)
#undef UCT_API
#define UCT_API UCT_VERSION(1, 2)
#endif

#if defined(BAD_suite_prefix)
CTS_RULES(bad_plugin, {.id = "AM-99", .level = CTS_MUST, .text = "Trespass."});
#elif defined(BAD_rule_typo) || defined(BAD_id)
static void typo(cts_t *t)
{
#if defined(BAD_id)
    cts_await("AM-01", "a message", "await-message", true);
#else
    cts_check("AM-001", "typo", true, "It never fails.");
#endif
}
CTS_CASE(typo, .about = "Has a typing error.", .rules = "AM-01");
#elif !defined(BAD_empty)
CTS_RULES(bad_plugin, {.id = "BAD-01", .level = CTS_MUST, .text = "Fit."});
#endif
