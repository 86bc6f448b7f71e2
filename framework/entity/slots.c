/*
 * The slots of an iface's table of operations. A call through one that is NULL
 * would crash each case that makes it, and none would say why.
 */
#include "entity/entity.h"

#include <string.h>

typedef struct slot {
    const char *name;
    size_t offset;
    size_t flags_offset; /* Of the member of the attributes that advertises it
                          */
    uint64_t flags;      /* 0 if each iface needs it */
} slot_t;

#define SLOT(_name, _member, _flags) \
    { \
        (#_name), offsetof(uct_iface_ops_t, _name), \
                offsetof(uct_iface_attr_t, cap._member), _flags \
    }
#define FLAG_SLOT(_name, _flag) SLOT(_name, flags, UCT_IFACE_FLAG_##_flag)

#define CSWAP CTS_BIT(UCT_ATOMIC_OP_CSWAP)

static const slot_t slots[] = {
        SLOT(ep_create, flags, 0),
        SLOT(ep_destroy, flags, 0),
        SLOT(ep_flush, flags, 0),
        SLOT(iface_flush, flags, 0),
        SLOT(iface_progress_enable, flags, 0),
        SLOT(iface_get_device_address, flags, 0),
        SLOT(iface_close, flags, 0),
        FLAG_SLOT(ep_am_short, AM_SHORT),
        FLAG_SLOT(ep_am_short_iov, AM_SHORT),
        FLAG_SLOT(ep_am_bcopy, AM_BCOPY),
        FLAG_SLOT(ep_am_zcopy, AM_ZCOPY),
        FLAG_SLOT(ep_put_short, PUT_SHORT),
        FLAG_SLOT(ep_put_bcopy, PUT_BCOPY),
        FLAG_SLOT(ep_put_zcopy, PUT_ZCOPY),
        FLAG_SLOT(ep_get_short, GET_SHORT),
        FLAG_SLOT(ep_get_bcopy, GET_BCOPY),
        FLAG_SLOT(ep_get_zcopy, GET_ZCOPY),
        FLAG_SLOT(ep_pending_add, PENDING),
        FLAG_SLOT(ep_pending_purge, PENDING),
        FLAG_SLOT(ep_check, EP_CHECK),
        FLAG_SLOT(ep_get_address, CONNECT_TO_EP),
        FLAG_SLOT(iface_get_address, CONNECT_TO_IFACE),
        SLOT(ep_atomic32_post, atomic32.op_flags, UINT64_MAX),
        SLOT(ep_atomic64_post, atomic64.op_flags, UINT64_MAX),
        SLOT(ep_atomic32_fetch, atomic32.fop_flags, ~CSWAP),
        SLOT(ep_atomic64_fetch, atomic64.fop_flags, ~CSWAP),
        SLOT(ep_atomic_cswap32, atomic32.fop_flags, CSWAP),
        SLOT(ep_atomic_cswap64, atomic64.fop_flags, CSWAP)};

void cts_withdraw_null_slots(uct_iface_h iface, uct_iface_attr_t *attr,
                             char names[CTS_SLOT_NAMES_MAX])
{
    const uct_iface_attr_t advertised = *attr;

    names[0] = '\0';
    for (const slot_t *slot = slots; slot < slots + CTS_COUNT(slots); ++slot) {
        const uint64_t *flags =
                (const void *)((const char *)&advertised + slot->flags_offset);
        size_t used = strlen(names);

        if (*(void **)((char *)&iface->ops + slot->offset) != NULL) {
            continue;
        }
        cts_check("IFACE-21", "null-slot", slot->flags != 0,
                  "the slot %s of the iface is NULL",
                  cts_fact("slot", "%s", slot->name));
        if (*flags & slot->flags) {
            *(uint64_t *)((char *)attr + slot->flags_offset) &= ~slot->flags;
            snprintf(names + used, CTS_SLOT_NAMES_MAX - used, "%s%s",
                     (used > 0) ? ", " : "", slot->name);
        }
    }
}
