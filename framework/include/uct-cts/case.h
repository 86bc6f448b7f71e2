/*
 * A case is a body and a descriptor. The framework expands the descriptor into
 * instances, checks their needs, starts and connects the ranks, runs the body
 * in each process, and tears everything down.
 */
#ifndef UCT_CTS_CASE_H
#define UCT_CTS_CASE_H

#include <uct-cts/memory.h>
#include <uct-cts/version.h>

CTS_EXPORT_BEGIN

/* One rank of a running case. */
typedef struct cts cts_t;

/* The last rank is the target and all others are initiators. A lone rank, as on
 * an in-process transport, is both. A role is no number, so that it cannot be
 * passed for a rank. */
#ifndef CTS_COMPAT
typedef struct cts_role {
    unsigned is_target;
} cts_role_t;

#define CTS_INITIATOR ((cts_role_t){0})
#define CTS_TARGET    ((cts_role_t){1})
#endif

/* The axes along which a case is repeated. CTS_BIT(op) is one operation. */
#define CTS_OPS(_first, _last) (CTS_BIT((_last) + 1) - CTS_BIT(_first))
#define CTS_EACH_AM_FORM       CTS_OPS(CTS_AM_SHORT, CTS_AM_ZCOPY)
#define CTS_EACH_PUT_FORM      CTS_OPS(CTS_PUT_SHORT, CTS_PUT_ZCOPY)
#define CTS_EACH_GET_FORM      CTS_OPS(CTS_GET_SHORT, CTS_GET_ZCOPY)
#define CTS_EACH_POST_ATOMIC   CTS_OPS(CTS_ADD32, CTS_XOR64)
#define CTS_EACH_FETCH_ATOMIC  CTS_OPS(CTS_FETCH_ADD32, CTS_CSWAP64)
#define CTS_EACH_ATOMIC        CTS_OPS(CTS_ADD32, CTS_CSWAP64)
#define CTS_EACH_OP            CTS_OPS(CTS_AM_SHORT, CTS_CSWAP64)
#define CTS_EACH_ZCOPY \
    (CTS_BIT(CTS_AM_ZCOPY) | CTS_BIT(CTS_PUT_ZCOPY) | CTS_BIT(CTS_GET_ZCOPY))

/* One operation for each way of moving and completing data. */
#define CTS_EACH_TYPICAL_OP \
    (CTS_BIT(CTS_AM_SHORT) | CTS_BIT(CTS_AM_BCOPY) | CTS_BIT(CTS_PUT_BCOPY) | \
     CTS_BIT(CTS_GET_BCOPY) | CTS_BIT(CTS_FETCH_ADD64) | CTS_EACH_ZCOPY)

#define CTS_EACH_MEMORY          CTS_BIT(48) /* Pairs of memory kinds */
#define CTS_EACH_IP_VERSION      CTS_BIT(49)
#define CTS_EACH_SIZE_VARIANT    CTS_BIT(50) /* Other segment and iov limits */
#define CTS_EACH_QUEUE_VARIANT   CTS_BIT(51) /* Short queues, bounded pools */
#define CTS_EACH_FAILURE_VARIANT CTS_BIT(52) /* Error handling switched on */
#define CTS_EACH_SETUP_VARIANT   CTS_BIT(53) /* Other ways to open, connect */
#define CTS_EACH_GPU_MEMORY      CTS_BIT(54) /* Whatever the md takes */

/* How far the framework sets up before the body runs. */
typedef enum cts_setup {
    CTS_SETUP_CONNECTED, /* Each initiator and the target, both ways */
    CTS_SETUP_ONE_WAY,   /* The same; the target connects only if it must */
    CTS_SETUP_MESH,      /* Each rank with each other */
    CTS_SETUP_IFACE,     /* An entity without endpoints */
    CTS_SETUP_MD,        /* An entity without an iface */
    CTS_SETUP_NOTHING
} cts_setup_t;

enum cts_case_flags {
    CTS_FULL_TIER = 1 << 0,
    /* Skip on in-process transports. */
    CTS_NEEDS_PEER = 1 << 1,
    /* Keep the ranks in separate processes even on in-process transports. */
    CTS_KEEP_PROCESSES = 1 << 2,
    /* Run with no other case beside it: for contention, or much memory. */
    CTS_ALONE = 1 << 3,
    /* The body connects by itself, so repeat it in each connection mode. */
    CTS_CONNECTS = 1 << 4,
    /* The connection mode cannot matter, so run in the default one only. */
    CTS_ANY_MODE = 1 << 5,
    /* Started by a subcommand, and never planned as a conformance case. */
    CTS_INTERNAL = 1 << 6,
    /* Only under a launcher, and even if the transport cannot cross hosts. */
    CTS_ACROSS_HOSTS = 1 << 7,
    /* Any layout will do, so --ranks and its like may replace the case's, and
     * under a launcher it grows to span all hosts. */
    CTS_ANY_LAYOUT = 1 << 12,
    /* The ranks take the selected devices of the transport in turn. */
    CTS_ALL_DEVICES = 1 << 13,
    /* Run on GPU memory, and skip unless the memory domain takes some. */
    CTS_NEEDS_GPU = 1 << 14,
    /* The body forks, so no GPU runtime may have started: none survives that.
     */
    CTS_FORKS = 1 << 15,
    /* The guard bytes do not vary. The cases of a plugin always have this. */
    CTS_FIXED_GUARDS = 1 << 16,
    /* Each finding counts against the case's first rule, whichever its check
     * names. For a case that runs ordinary traffic on an unusual host. */
    CTS_ONE_RULE = 1 << 17,
    /* Its calls may exceed the iface's limits, which is otherwise refused as a
     * mistake of the case. The cases of a plugin always have this. */
    CTS_EXCEEDS_LIMITS = 1 << 18,
    /* It changes its process for good, so no other case may run in it before or
     * after. The cases of a plugin always have this. */
    CTS_OWN_PROCESSES = 1 << 19,
    /* It uses other components than its resource's. What these start and keep
     * is then no leak. */
    CTS_ALL_COMPONENTS = 1 << 20
};

typedef struct cts_layout {
    unsigned ranks;
    unsigned per_process;
    bool threads; /* A thread for each rank, each running the body */
} cts_layout_t;

/* A case with a value on each axis. */
typedef struct cts_instance {
    const cts_resource_t *resource;
    cts_op_t op;
    char param[CTS_NAME_MAX];
    char variant[CTS_NAME_MAX];
    cts_mode_t mode;
    bool ipv6;
    const cts_memory_t *local;
    const cts_memory_t *remote;
    cts_layout_t layout;
    cts_layout_t wanted; /* By the user; zeros leave it to the case */
    unsigned max_ranks;  /* The user's limit for one host */
    unsigned hosts;      /* Above 1 only under a launcher */
    unsigned devices;    /* Above 1 only with CTS_ALL_DEVICES */
    bool print_values;
    bool full_tier;
    bool checked_build; /* UCX checks the parameters of data-path calls */
    const struct cts_variant *variant_info; /* NULL without a variant */
    bool as_ucp;                            /* The variant is CTS_AS_UCP */
} cts_instance_t;

typedef struct cts_case {
    const char *about; /* One sentence */
    const char *rules; /* Ids, separated by spaces; the main one first */
    const char *area;  /* Default: the folder of the source file */
    uint64_t each;
    const char *params; /* Words separated by spaces; an instance for each */
    cts_resource_type_t resource_type;
    cts_setup_t setup;
    unsigned flags;
    unsigned ranks; /* Default 2 */
    double slow;    /* Multiplies the deadlines */

    struct {
        uint64_t iface;     /* All of these UCT_IFACE_FLAG_ bits */
        uint64_t event;     /* All of these UCT_IFACE_FLAG_EVENT_ bits */
        uint64_t md;        /* All of these UCT_MD_FLAG_ bits */
        uint64_t component; /* All of these UCT_COMPONENT_FLAG_ bits */
        uint64_t any_op;    /* One of these operations */
        bool checked_build;
        const char *also; /* Ids of CTS_NEED(), checked last and in order */
    } needs;

    /* For plugins that were written before `.needs.also`. */
    const char *(*unmet)(const cts_instance_t *instance);

    /* Replaces `ranks` where the layout depends on the instance. On an
     * in-process transport all ranks then share one process and one entity. */
    cts_layout_t (*layout)(const cts_instance_t *instance);

    const cts_setting_t *config;

    /* Adjusts the rank's entity before it is opened. */
    void (*prepare)(cts_t *t, cts_entity_params_t *params);

    /* Globs. Only for cases under transports/, which know one by name. */
    const char *transports;

    /* Runs before the rank first calls UCX, and so may change namespaces. */
    void (*enter)(cts_t *t);

    /* Runs once in place of the body, and calls cts_trial_add(). The body then
     * runs in new processes for each trial. The quick tier takes at most
     * `sample` of them, unless that is 0. */
    void (*trials)(cts_t *t);
    unsigned sample;

    /* Set by CTS_CASE. */
    const char *name;
    void (*body)(cts_t *t);
    const char *file;
    int line;
} cts_case_t;

#define CTS_CASE(_body, ...) \
    static cts_case_t cts_case_##_body = {.name = #_body, \
                                          .body = _body, \
                                          .file = __FILE__, \
                                          .line = __LINE__, \
                                          __VA_ARGS__}; \
    CTS_REGISTER(cts_register_case, cts_case_##_body)

typedef struct cts_need {
    const char *id;
    const char *(*unmet)(const cts_instance_t *instance); /* NULL if met */
} cts_need_t;

/* Defines a need that any case can cite in `.needs.also`. Unless the condition
 * holds, the case skips with this id and reason. The condition and the reason
 * may use `instance` and its `resource`. The planner evaluates them, so they
 * must not call UCX. */
#define CTS_NEED(_id, _reason, _condition) \
    CTS_NEED_ON(__LINE__, _id, _reason, _condition)
#define CTS_NEED_ON(_line, ...) CTS_NEED_DEFINE(_line, __VA_ARGS__)
#define CTS_NEED_DEFINE(_line, _id, _reason, _condition) \
    static const char *cts_unmet_##_line(const cts_instance_t *instance) \
    { \
        const cts_resource_t *resource = instance->resource; \
        (void)resource; \
        return (_condition) ? NULL : (_reason); \
    } \
    static const cts_need_t cts_need_##_line = {"" _id, cts_unmet_##_line}; \
    CTS_REGISTER(cts_register_need, cts_need_##_line)

/* Has the object register itself as its file is loaded, unless that was built
 * for another suite or UCX. */
#define CTS_REGISTER(_function, _object) \
    __attribute__((constructor)) static void _object##_register(void) \
    { \
        if (cts_register_accepts(CTS_VERSION, UCT_API)) { \
            cts_register_sites(__start_cts_sites, __stop_cts_sites); \
            cts_register_per_job(__start_cts_per_job, __stop_cts_per_job); \
            _function(&(_object)); \
        } \
    } \
    _Static_assert(true, "takes the caller's semicolon")

extern const cts_site_t __start_cts_sites[]
        __attribute__((weak, visibility("hidden")));
extern const cts_site_t __stop_cts_sites[]
        __attribute__((weak, visibility("hidden")));
extern char __start_cts_per_job[] __attribute__((weak, visibility("hidden")));
extern char __stop_cts_per_job[] __attribute__((weak, visibility("hidden")));
bool cts_register_accepts(const char *suite_version, unsigned long uct_api);
void cts_register_sites(const cts_site_t *start, const cts_site_t *end);
void cts_register_case(cts_case_t *test_case);
void cts_register_need(const cts_need_t *need);

CTS_EXPORT_END
#endif
