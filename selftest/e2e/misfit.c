/* Built once for each way in which a plugin can be unfit. */
#include <uct-cts.h>

#if defined(MISFIT_other_suite)
#undef CTS_VERSION
#define CTS_VERSION "0.0.1"
#elif defined(MISFIT_other_ucx)
#undef UCT_API
#define UCT_API UCT_VERSION(1, 2)
#endif

#if defined(MISFIT_suite_prefix)
CTS_RULES(misfit, {.id = "AM-99", .level = CTS_MUST, .text = "Trespass."});
#elif !defined(MISFIT_empty)
CTS_RULES(misfit, {.id = "MISFIT-01", .level = CTS_MUST, .text = "Fit."});
#endif
