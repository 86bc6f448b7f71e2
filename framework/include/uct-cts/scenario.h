/*
 * The scenario is the short life of a program: it opens a resource, allocates,
 * connects, sends checked traffic from rank 0 to the target, and closes. A case
 * runs it on an imperfect host. It works on an iface and on a connection
 * manager.
 */
#ifndef UCT_CTS_SCENARIO_H
#define UCT_CTS_SCENARIO_H

#include <uct-cts/core.h>

CTS_EXPORT_BEGIN

typedef enum cts_scenario_step {
    CTS_SCENARIO_OPEN,
    CTS_SCENARIO_ALLOCATE, /* On a connection manager, the listener */
    CTS_SCENARIO_CONNECT,  /* Which the target accepts */
    CTS_SCENARIO_TRAFFIC,
    CTS_SCENARIO_RECOVER, /* With `relieve`: the last three again */
    CTS_SCENARIO_CLOSE
} cts_scenario_step_t;

const char *cts_scenario_step_name(cts_scenario_step_t step);

/* All zeros ask that all works at the first attempt. */
typedef struct cts_scenario {
    const cts_resource_t *resource; /* Default: cts_resource() */
    const cts_setting_t *config;
    bool may_refuse;
    bool may_be_unreachable;

    /* The first step also lists the resources. Trouble may hide some, but must
     * do no other harm. */
    bool lists_resources;

    /* Runs on both ranks as each step begins, when the other has finished the
     * step before. The entity is NULL in the first. */
    void (*on_step)(cts_t *t, cts_scenario_step_t step, cts_entity_t *entity);

    /* For a case that makes trouble, such as a shortage. This ends the trouble,
     * and gives whether there was any. A call of the set-up may then fail once,
     * and is repeated after the relief. The connection may fail too, if UCT
     * reports that, and a new one must work. */
    bool (*relieve)(void);

    /* The seconds of traffic after which trouble is relieved though nothing has
     * failed, or 0. */
    double patience;
} cts_scenario_t;

typedef enum cts_outcome {
    CTS_WORKED,
    CTS_REFUSED,
    CTS_UNREACHABLE
} cts_outcome_t;

/* Both ranks call it, and get the same outcome. Findings have the fact `step`.
 */
cts_outcome_t cts_scenario_run(cts_t *t, const cts_scenario_t *scenario);

/* The part of the descriptor of a case that runs the scenario. */
#define CTS_SCENARIO(_flags) \
    .setup = CTS_SETUP_NOTHING, .flags = CTS_ONE_RULE | (_flags)

/* Two cases with one body: NAME for ifaces, and NAME_sockaddr for connection
 * managers. */
#define CTS_CASE_ON_BOTH(_body, ...) \
    static void _body##_sockaddr(cts_t *t) \
    { \
        _body(t); \
    } \
    CTS_CASE(_body, __VA_ARGS__); \
    CTS_CASE(_body##_sockaddr, .resource_type = CTS_RESOURCE_CM, __VA_ARGS__)

/* What the model's transport or manager offers now, in the rank's namespaces,
 * as an array for free(). Their `attr` is zero. */
cts_resource_t *cts_resources_like(const cts_resource_t *model, size_t *count);

#ifndef CTS_FRAMEWORK
#define cts_scenario_run(...)   CTS_AT(cts_scenario_run(__VA_ARGS__))
#define cts_resources_like(...) CTS_AT(cts_resources_like(__VA_ARGS__))
#endif

CTS_EXPORT_END
#endif
