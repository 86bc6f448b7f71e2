/*
 * A layer stands between a program and UCT. It is a fault, which breaks one
 * rule; a mode, which is unusual but legal; or an emulated feature. Its hooks
 * replace calls, and pass them on through `next`.
 */
#ifndef FAULT_H
#define FAULT_H

#include <uct/api/uct.h>

#include <alloca.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "calls.h"

/* Bits, so that `op->kind & FAULT_PUT` tests for a family or a form. */
typedef enum fault_kind {
    FAULT_AM_SHORT     = 1 << 0,
    FAULT_AM_SHORT_IOV = 1 << 1,
    FAULT_AM_BCOPY     = 1 << 2,
    FAULT_AM_ZCOPY     = 1 << 3,
    FAULT_PUT_SHORT    = 1 << 4,
    FAULT_PUT_BCOPY    = 1 << 5,
    FAULT_PUT_ZCOPY    = 1 << 6,
    FAULT_GET_SHORT    = 1 << 7,
    FAULT_GET_BCOPY    = 1 << 8,
    FAULT_GET_ZCOPY    = 1 << 9,
    FAULT_ATOMIC_POST  = 1 << 10,
    FAULT_ATOMIC_FETCH = 1 << 11,
    FAULT_ATOMIC_CSWAP = 1 << 12,

    FAULT_AM = FAULT_AM_SHORT | FAULT_AM_SHORT_IOV | FAULT_AM_BCOPY |
               FAULT_AM_ZCOPY,
    FAULT_PUT    = FAULT_PUT_SHORT | FAULT_PUT_BCOPY | FAULT_PUT_ZCOPY,
    FAULT_GET    = FAULT_GET_SHORT | FAULT_GET_BCOPY | FAULT_GET_ZCOPY,
    FAULT_ATOMIC = FAULT_ATOMIC_POST | FAULT_ATOMIC_FETCH | FAULT_ATOMIC_CSWAP,
    FAULT_ZCOPY  = FAULT_AM_ZCOPY | FAULT_PUT_ZCOPY | FAULT_GET_ZCOPY,
    FAULT_PACKED = FAULT_AM_BCOPY | FAULT_PUT_BCOPY,
    FAULT_TAKES_COMPLETION = FAULT_ZCOPY | FAULT_GET_BCOPY |
                             FAULT_ATOMIC_FETCH | FAULT_ATOMIC_CSWAP
} fault_kind_t;

/* The arguments of an active message, put, get or atomic operation. A hook may
 * change them. Those that the kind does not have are zero. */
typedef struct fault_op {
    fault_kind_t kind;
    uct_ep_h ep;
    uct_completion_t *comp;

    uint8_t id;
    unsigned flags;
    uint64_t short_header;
    const void *header;
    unsigned header_length;

    void *buffer;  /* Of the short forms */
    size_t length; /* Of that buffer, or of a get_bcopy */
    const uct_iov_t *iov;
    size_t iovcnt;
    uct_pack_callback_t pack;
    uct_unpack_callback_t unpack;
    void *arg;

    uint64_t remote_addr;
    uct_rkey_t rkey;

    uct_atomic_op_t opcode;
    size_t width; /* 4 or 8 */
    uint64_t value;
    uint64_t compare;
    void *result;
} fault_op_t;

/* An active message on its way to the handler of its id. */
typedef struct fault_message {
    uct_iface_h iface;
    uint8_t id;
    void *data;
    size_t length;
    unsigned flags;
} fault_message_t;

/* Gives a status, or the length if the kind is FAULT_PACKED. Either is
 * negative unless the operation was accepted. */
typedef ssize_t (*fault_post_t)(fault_op_t *op);

typedef struct fault_calls {
#define FAULT_MEMBER(_type, _name, _parameters, ...) _type(*_name) _parameters;
    FAULT_EXPORTS(FAULT_MEMBER)
    FAULT_INLINES(FAULT_MEMBER)
    FAULT_SLOTS(FAULT_MEMBER)
#undef FAULT_MEMBER
    fault_post_t post;

    /* These two run the other way: `next` leads to the program's handlers. */
    ucs_status_t (*receive)(fault_message_t *message);
    ucs_status_t (*error)(uct_iface_h iface, uct_ep_h ep, ucs_status_t status);
} fault_calls_t;

/* What lies beyond this file's layer; so a process has at most one layer of
 * each file. A plain call of an exported uct_ function passes by all layers. */
static fault_calls_t next __attribute__((unused));

typedef enum fault_class {
    FAULT_CLASS_FAULT,
    FAULT_CLASS_FEATURE,
    FAULT_CLASS_MODE,
    FAULT_CLASS_IMPOSSIBLE
} fault_class_t;

/* The order in which layers are stacked, from the program down. */
typedef enum fault_depth {
    FAULT_DEPTH_FAULT,
    FAULT_DEPTH_DUPLICATE,
    FAULT_DEPTH_PROTOCOL, /* What is built on other operations */
    FAULT_DEPTH_PENDING,  /* Above all that can refuse an operation */
    FAULT_DEPTH_QUEUE,
    FAULT_DEPTH_DEVICE /* What needs the transport's own timing */
} fault_depth_t;

typedef struct fault_layer {
    const char *rule;  /* The one that a fault breaks */
    const char *about; /* One sentence */
    const char *on;    /* The transport to show it on */
    const char *cases; /* Globs, such as "rma/put_*": show it on these only */
    const char *needs; /* Features and modes that it stands on */
    fault_depth_t depth;
    fault_calls_t hooks;

    /* Set by the macros below. */
    const char *name;
    fault_class_t class;
    fault_calls_t *next;
    struct fault_layer *link;
} fault_layer_t;

void fault_register(fault_layer_t *layer);

/* Whether the layer of this name is in the stack. */
bool fault_is_active(const char *name);

#define FAULT_LAYER(_class, _name, ...) \
    __attribute__((constructor(101))) static void _name##_register(void) \
    { \
        static fault_layer_t layer = {.name  = #_name, \
                                      .class = (_class), \
                                      .next  = &next, \
                                      __VA_ARGS__}; \
        fault_register(&layer); \
    } \
    _Static_assert(true, "takes the caller's semicolon")

#define FAULT(...)         FAULT_LAYER(FAULT_CLASS_FAULT, __VA_ARGS__)
#define FAULT_FEATURE(...) FAULT_LAYER(FAULT_CLASS_FEATURE, __VA_ARGS__)
#define FAULT_MODE(...)    FAULT_LAYER(FAULT_CLASS_MODE, __VA_ARGS__)

/* Records why this library cannot break a rule, as in
 * FAULT_IMPOSSIBLE(CM_15, .rule = "CM-15", .about = "No transport has it."). */
#define FAULT_IMPOSSIBLE(_name, ...) \
    FAULT_LAYER(FAULT_CLASS_IMPOSSIBLE, _name, __VA_ARGS__)

/* What is known of an open iface. */
typedef struct fault_iface {
    uct_iface_h iface;
    uct_md_h md;
    uct_worker_h worker;
    uct_iface_params_t params; /* Zero outside its mask, and in `mode` */
    uct_iface_attr_t attr;     /* As the transport itself reports them */

    struct fault_handler {
        struct fault_iface *owner;
        uct_am_callback_t callback;
        void *arg;
        uint32_t flags;
    } handlers[UCT_AM_ID_MAX];
} fault_iface_t;

/* NULL for the iface of a connection manager's endpoint. */
fault_iface_t *fault_iface(uct_iface_h iface);

/* The iface's own copy of its uct_iface_internal_ops_t, whose slots have the
 * FAULT_SLOT_ numbers. */
void **fault_internal_ops(uct_iface_h iface);

/* This file's zeroed storage for any handle. That of an endpoint, iface, memory
 * domain or connection manager goes with it; fault_forget() frees any other. */
#define FAULT_STATE(_type, _handle) \
    ((_type *)fault_state(&next, (_handle), sizeof(_type)))
void *fault_state(const void *owner, const void *handle, size_t size);
void fault_forget(const void *handle);

/* True on every n-th evaluation in this process, or only on the n-th. */
#define FAULT_EVERY(_n) (FAULT_COUNT() % (_n) == 0)
#define FAULT_NTH(_n)   (FAULT_COUNT() == (_n))
#define FAULT_COUNT() \
    ({ \
        static _Atomic uint64_t count_; \
        ++count_; \
    })

/* From a sequence that is the same in each run of a thread. */
uint64_t fault_random(void);

/* Zeroed memory for free(), and a copy of some. */
void *fault_alloc(size_t size) __attribute__((returns_nonnull));
void *fault_copy(const void *data, size_t size)
        __attribute__((returns_nonnull));

/* The bytes that an operation moves, with its header; 0 if FAULT_PACKED. */
size_t fault_length(const fault_op_t *op);
size_t fault_iov_length(const uct_iov_t *iov, size_t iovcnt);

/* Copies what a message or a put would carry, and gives its length. This calls
 * the pack callback, if there is one. */
size_t fault_gather(const fault_op_t *op, void *destination);

/* How much a pack callback may write. Shared memory allows a put of any length,
 * for which this gives FAULT_PACK_MAX. */
#define FAULT_PACK_MAX ((size_t)65 << 20)
size_t fault_pack_room(const fault_op_t *op);

/* What the call returns if it is accepted and done, for dropping it. This too
 * calls the pack callback. */
ssize_t fault_pretend(const fault_op_t *op);

/* Gives the operation an iov array that the hook may change, with room for one
 * more entry. */
#define FAULT_OWN_IOV(_op) \
    fault_own_iov(_op, alloca(((_op)->iovcnt + 1) * sizeof(uct_iov_t)))
uct_iov_t *fault_own_iov(fault_op_t *op, uct_iov_t *room);

/* Posts the operation. If it has a pack callback, `edit` then sees the packed
 * bytes, and gives the length to report to the transport. */
typedef size_t (*fault_edit_t)(const fault_op_t *op, void *data, size_t length);
ssize_t fault_post_edited(fault_post_t post, fault_op_t *op, fault_edit_t edit);

/* Counts one operation off a completion, as a transport does. NULL is fine. */
void fault_complete(uct_completion_t *comp, ucs_status_t status);

/* Posts the operation. If that gives INPROGRESS, `done` runs in place of its
 * completion, with a copy of the operation, whose iov array is gone by then. */
typedef void (*fault_done_t)(fault_op_t *op, ucs_status_t status);
ssize_t fault_post_watched(fault_post_t post, fault_op_t *op,
                           fault_done_t done);

/* The same for any call: pass it fault_watch(), then its status to
 * fault_watched(), which gives that back. */
uct_completion_t *fault_watch(const fault_op_t *op, fault_done_t done);
ucs_status_t fault_watched(uct_completion_t *watch, ucs_status_t status);

/* Runs the function from the given progress of the iface's worker, 1 being the
 * next. It is dropped if the iface is closed first. */
void fault_later(uct_iface_h iface, unsigned rounds, void (*run)(void *arg),
                 void *arg);
void fault_complete_later(uct_iface_h iface, unsigned rounds,
                          uct_completion_t *comp, ucs_status_t status);

#endif
