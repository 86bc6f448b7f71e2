/*
 * A case is a body and a descriptor. The framework expands the descriptor into
 * instances, checks their needs, starts and connects the ranks, runs the body
 * in each process, and tears everything down.
 */
#ifndef UCT_CTS_CASE_H
#define UCT_CTS_CASE_H

/* One rank of a running case. */
typedef struct cts cts_t;

/* The last rank is the target and all others are initiators. A lone rank, as on
 * a loop-back transport, is both. */
typedef enum cts_role {
    CTS_INITIATOR,
    CTS_TARGET
} cts_role_t;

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
    /* Skip on loop-back transports. */
    CTS_NEEDS_PEER = 1 << 1,
    /* Keep the ranks in separate processes even on loop-back transports. */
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
    CTS_FORKS = 1 << 15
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
    } needs;

    /* Further needs: NULL if they are met, else the reason to skip. It runs in
     * the planner, so it must not call UCX. */
    const char *(*unmet)(const cts_instance_t *instance);

    /* Replaces `ranks` where the layout depends on the instance. On a loop-back
     * transport all ranks then share one process and one entity. */
    cts_layout_t (*layout)(const cts_instance_t *instance);

    const cts_setting_t *config;

    /* Adjusts the rank's entity before it is opened. */
    void (*prepare)(cts_t *t, cts_entity_params_t *params);

    /* Globs. Only for cases under transports/, which know one by name. */
    const char *transports;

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

/* What the instance is. */
const cts_instance_t *cts_instance(const cts_t *t);
const cts_resource_t *cts_resource(const cts_t *t);

/* One of the instance's `devices`; the same index on all ranks. */
const cts_resource_t *cts_device(const cts_t *t, unsigned index);

cts_op_t cts_op(const cts_t *t);
bool cts_param_is(const cts_t *t, const char *word);
uint64_t cts_seed(const cts_t *t); /* The same on all ranks */
bool cts_verbose(const cts_t *t);

/* The supported operations of a mask, less those that a known defect breaks:
 * what a case that mixes operations draws from. */
uint64_t cts_usable_ops(const cts_t *t, uint64_t ops);

/* Who the rank is. */
unsigned cts_rank(const cts_t *t);
unsigned cts_ranks(const cts_t *t);
bool cts_is(const cts_t *t, cts_role_t role);

/* The target, for an initiator; rank 0, for the target. */
unsigned cts_peer(const cts_t *t);

/* The ranks that this run of the body owns; t is the first. cts_local_rank()
 * also makes that rank the one that findings name. */
unsigned cts_local_ranks(const cts_t *t);
cts_t *cts_local_rank(cts_t *t, unsigned index);

/* Names the step that a hang or a death is reported in. */
void cts_phase(cts_t *t, const char *phase);

cts_entity_t *cts_entity(const cts_t *t);

/* The endpoint to cts_peer(), or to a given rank. NULL if there is none. */
uct_ep_h cts_ep(const cts_t *t);
uct_ep_h cts_ep_to(const cts_t *t, unsigned rank);

/* Connects the entity to the peer's in the instance's mode; both call it. The
 * connection may still be forming. The first endpoint of the rank's own entity
 * to that peer becomes cts_ep_to(). */
uct_ep_h cts_connect(cts_t *t, cts_entity_t *entity, unsigned peer);

/* Destroys an endpoint of the rank's own entity, without a flush. */
void cts_disconnect(cts_t *t, uct_ep_h ep);

/* The control channel, which does not use UCX. Messages hold at most
 * CTS_OOB_MAX bytes and arrive in order. Telling does not wait for the peer;
 * the idle forms make no UCT call while they wait. */
#define CTS_OOB_MAX (60 * CTS_KIB)
void cts_barrier(cts_t *t);
void cts_barrier_idle(cts_t *t);
void cts_oob_send(cts_t *t, unsigned rank, const void *data, size_t length);
void cts_oob_recv(cts_t *t, unsigned rank, void *data, size_t length);
void cts_oob_recv_idle(cts_t *t, unsigned rank, void *data, size_t length);
bool cts_oob_try_recv(cts_t *t, unsigned rank, void *data, size_t length);

/* Copies the data of the target, or of rank 0, to all; all call it. */
void cts_bcast(cts_t *t, cts_role_t from, void *data, size_t length);

/* Ends this process as SIGKILL does. Each rank that stays must call
 * cts_await_exit(), which returns once the process has been reaped, and from
 * then on allows endpoint errors and the log messages that go with them. */
_Noreturn void cts_exit(cts_t *t);
void cts_await_exit(cts_t *t, unsigned rank);

/* Teardown will not flush the rank's entity: the case has judged what is in
 * flight, and some of it will never finish. */
void cts_abandon_traffic(cts_t *t);

/* For internal cases: the text that the subcommand passed, and a way to hand it
 * records of at most CTS_OOB_MAX bytes. */
const char *cts_arguments(const cts_t *t);
void cts_emit(cts_t *t, const void *data, size_t length);

/* Applies the run's and the variant's settings to a configuration that the case
 * has read itself. */
void cts_config_apply(const cts_resource_t *resource, void *config);

/* What the process holds. Each case is checked against this for free. */
typedef struct cts_usage {
    size_t descriptors;
    size_t threads;
    size_t shared_mappings;
    size_t mappings;
    size_t heap_bytes;
    size_t mapped_bytes; /* Without the main heap and stack */
} cts_usage_t;

cts_usage_t cts_usage(void);

#ifndef CTS_FRAMEWORK
#define cts_connect(...)       CTS_AT(cts_connect(__VA_ARGS__))
#define cts_disconnect(...)    CTS_AT(cts_disconnect(__VA_ARGS__))
#define cts_barrier(...)       CTS_AT(cts_barrier(__VA_ARGS__))
#define cts_barrier_idle(...)  CTS_AT(cts_barrier_idle(__VA_ARGS__))
#define cts_oob_recv(...)      CTS_AT(cts_oob_recv(__VA_ARGS__))
#define cts_oob_recv_idle(...) CTS_AT(cts_oob_recv_idle(__VA_ARGS__))
#define cts_bcast(...)         CTS_AT(cts_bcast(__VA_ARGS__))
#define cts_await_exit(...)    CTS_AT(cts_await_exit(__VA_ARGS__))
#endif

#endif
