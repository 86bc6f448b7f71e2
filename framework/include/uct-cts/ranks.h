/*
 * For cases with more than two ranks, with several ranks in a process, or with
 * a rank that dies.
 */
#ifndef UCT_CTS_RANKS_H
#define UCT_CTS_RANKS_H

#include <uct-cts/core.h>

CTS_EXPORT_BEGIN

/* The endpoint to a rank, or NULL. */
uct_ep_h cts_ep_to(const cts_t *t, unsigned rank);

/* One of the instance's `devices`; the same index on all ranks. */
const cts_resource_t *cts_device(const cts_t *t, unsigned index);

/* The ranks that this run of the body owns; t is the first. cts_local_rank()
 * also makes that rank the one that findings name. */
unsigned cts_local_ranks(const cts_t *t);
cts_t *cts_local_rank(cts_t *t, unsigned index);

/* Names the step that a hang or a death is reported in. */
void cts_phase(cts_t *t, const char *phase);

/* Whether an OOB message from the rank has come. The second form also receives
 * it. */
bool cts_oob_has(cts_t *t, unsigned rank);
bool cts_oob_try_recv(cts_t *t, unsigned rank, void *data, size_t length);

/* Ends this process as SIGKILL does. Each rank that stays must call
 * cts_await_exit(), which returns once the process has been reaped. From then
 * until its teardown closes the entities, that rank allows endpoint errors and
 * UCX's log messages about them. */
_Noreturn void cts_exit(cts_t *t);
void cts_await_exit(cts_t *t, unsigned rank);

/* Teardown will not flush the rank's entity: the case has judged what is in
 * flight, and some of it will never finish. */
void cts_abandon_traffic(cts_t *t);

#ifndef CTS_FRAMEWORK
#define cts_await_exit(...) CTS_AT(cts_await_exit(__VA_ARGS__))
#endif

CTS_EXPORT_END
#endif
