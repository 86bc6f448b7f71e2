/*
 * What UCX offers on this host, and the operations that a resource may support.
 * A resource is plain data: it opens nothing and travels between processes.
 */
#ifndef UCT_CTS_RESOURCE_H
#define UCT_CTS_RESOURCE_H

#include <sys/socket.h>
#include <uct-cts/util.h>
#include <uct/api/uct.h>

CTS_EXPORT_BEGIN

#define CTS_NAME_MAX 64

/* The most iov entries that a case uses, whatever a transport allows. */
#define CTS_IOV_MAX 64

typedef enum cts_resource_type {
    CTS_RESOURCE_IFACE, /* A transport on a device */
    CTS_RESOURCE_CM,    /* A connection manager on a network interface */
    CTS_RESOURCE_UCP    /* For `doctor`: UCP, on whatever transports it picks */
} cts_resource_type_t;

#define CTS_SLOT_NAMES_MAX 128

typedef struct cts_resource {
    cts_resource_type_t resource_type;
    char component[CTS_NAME_MAX];
    char md[CTS_NAME_MAX];
    char tl[CTS_NAME_MAX]; /* The component, for a connection manager */
    char device[CTS_NAME_MAX];
    uint64_t component_flags;
    uct_device_type_t device_type;
    ucs_sys_device_t sys_device;
    bool leaves_host;   /* An IP interface other than loopback */
    bool in_process;    /* Unreachable from a second process */
    bool crosses_hosts; /* It can reach another host */
    bool unlisted;      /* The host has it, but UCX does not list it */
    uct_md_attr_t md_attr;
    uct_iface_attr_t attr;

    /* The UCT_IFACE_FLAG_TAG_ bits, which only an iface that is opened with the
     * callbacks for unexpected tags reports. */
    uint64_t tag_flags;

    /* A connection manager listens on, connects to and connects from these
     * addresses. The family is 0 where the interface has none. */
    struct sockaddr_storage ipv4;
    struct sockaddr_storage ipv6;
    size_t max_conn_priv;
    char port[CTS_NAME_MAX]; /* The device under the interface, if another */

    /* Facts about the device for the manifest, as lines of KEY=VALUE. Hosts
     * are compared by the key `firmware`. */
    char details[768];

    /* The NULL slots of operations that the iface advertises, which `attr` does
     * not have. `advertised` is what uct_iface_query() gave. */
    char null_slots[CTS_SLOT_NAMES_MAX];
    uct_iface_attr_t advertised;

    /* Bits of memory types: those that the domain registers through a dmabuf,
     * and those that it might if the suite had uct_v2.h. */
    uint64_t dmabuf_types;
    uint64_t untested_types;
} cts_resource_t;

typedef enum cts_op {
    CTS_OP_NONE,
    CTS_AM_SHORT,
    CTS_AM_SHORT_IOV,
    CTS_AM_BCOPY,
    CTS_AM_ZCOPY,
    CTS_PUT_SHORT,
    CTS_PUT_BCOPY,
    CTS_PUT_ZCOPY,
    CTS_GET_SHORT,
    CTS_GET_BCOPY,
    CTS_GET_ZCOPY,
    CTS_ADD32,
    CTS_ADD64,
    CTS_AND32,
    CTS_AND64,
    CTS_OR32,
    CTS_OR64,
    CTS_XOR32,
    CTS_XOR64,
    CTS_FETCH_ADD32,
    CTS_FETCH_ADD64,
    CTS_FETCH_AND32,
    CTS_FETCH_AND64,
    CTS_FETCH_OR32,
    CTS_FETCH_OR64,
    CTS_FETCH_XOR32,
    CTS_FETCH_XOR64,
    CTS_SWAP32,
    CTS_SWAP64,
    CTS_CSWAP32,
    CTS_CSWAP64,
    CTS_OP_LAST
} cts_op_t;

typedef enum cts_op_type {
    CTS_OP_TYPE_NONE,
    CTS_AM,
    CTS_PUT,
    CTS_GET,
    CTS_ATOMIC
} cts_op_type_t;

typedef enum cts_form {
    CTS_FORM_SHORT,
    CTS_FORM_SHORT_IOV,
    CTS_FORM_BCOPY,
    CTS_FORM_ZCOPY,
    CTS_FORM_POST,
    CTS_FORM_FETCH
} cts_form_t;

typedef struct cts_op_info {
    const char *name; /* "put_zcopy" */
    const char *rule; /* The rule that defines the operation */
    cts_op_type_t op_type;
    cts_form_t form;
    uint64_t iface_flag;
    uct_atomic_op_t opcode;
    size_t width; /* Of an atomic operand, in bytes */
} cts_op_info_t;

/* Lengths count the header. max_iov is at most CTS_IOV_MAX. */
typedef struct cts_limits {
    size_t min;
    size_t max;
    size_t max_iov;
    size_t max_header;
} cts_limits_t;

const cts_op_info_t *cts_op_info(cts_op_t op);
bool cts_op_supported(const uct_iface_attr_t *attr, cts_op_t op);
cts_limits_t cts_op_limits(const uct_iface_attr_t *attr, cts_op_t op);

/* The first supported operation of a mask of CTS_BIT(op), or CTS_OP_NONE. */
cts_op_t cts_op_first(const uct_iface_attr_t *attr, uint64_t ops);

typedef enum cts_missing {
    CTS_MISSING_FAILS,
    CTS_MISSING_SKIPS,
    CTS_MISSING_IGNORED
} cts_missing_t;

/* A configuration value. Lists of them end with a NULL key. */
typedef struct cts_setting {
    const char *key; /* Without its table's prefix: "TX_SEG_SIZE" */
    const char *value;
    cts_missing_t missing;
} cts_setting_t;

#define CTS_SETTINGS(...) ((const cts_setting_t[]){__VA_ARGS__, {0}})

CTS_EXPORT_END
#endif
