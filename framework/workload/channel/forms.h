/*
 * Which form of an operation suits a length. The runner uses this too, to plan
 * the sizes of `perf`.
 */
#ifndef CTS_FORMS_H
#define CTS_FORMS_H

#include <uct-cts/core.h>

CTS_EXPORT_BEGIN

/* Above this, other forms are preferred to the short one. */
#define CTS_SHORT_MAX ((size_t)256)

/* The forms of one op type that can carry some kind of memory. */
typedef struct cts_forms {
    cts_op_t ops[3]; /* Short before bcopy before zcopy */
    cts_limits_t limits[3];
    unsigned count;
    size_t min;
    size_t max;
} cts_forms_t;

/* The operations of a op type that message bytes, as a mask. */
uint64_t cts_ops_of_type(cts_op_type_t op_type);

/* Of a mask of one op type's operations. */
cts_forms_t cts_forms(const uct_iface_attr_t *attr, uint64_t ops,
                      const cts_memory_t *memory, size_t header_length);

/* CTS_OP_NONE if no form takes this length, which counts the header. */
cts_op_t cts_forms_choose(const cts_forms_t *forms, size_t length);

/* NULL if the instance can carry a channel this way, else why not. */
const char *cts_channel_unmet(const cts_instance_t *instance,
                              cts_op_type_t protocol);

CTS_EXPORT_END
#endif
