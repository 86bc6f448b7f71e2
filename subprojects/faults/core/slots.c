/*
 * Leads the calls of UCX's internal tables into the stack. Transports share
 * tables, so an iface or a memory domain gets a copy of its own.
 */
#include "core/core.h"

#include <link.h>

/* A transport may keep more functions behind those that UCX knows of. */
#define SLOTS_MAX 64

typedef struct table {
    void **place; /* Where the handle points to its table */
    void **own;   /* The transport's functions */
    void *copy[SLOTS_MAX];
} table_t;

typedef struct extent {
    uintptr_t start;
    size_t size;
} extent_t;

static table_t *table_of(const void *handle)
{
    return FAULT_STATE(table_t, handle);
}

static int clip_to_segment(struct dl_phdr_info *object, size_t size, void *arg)
{
    extent_t *extent = arg;

    for (size_t i = 0; i < object->dlpi_phnum; ++i) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        size_t offset = extent->start - (object->dlpi_addr + segment->p_vaddr);

        if ((segment->p_type == PT_LOAD) && (offset < segment->p_memsz) &&
            (segment->p_memsz - offset < extent->size)) {
            extent->size = segment->p_memsz - offset;
        }
    }
    return 0;
}

static void **own_copy(const void *handle, void **place)
{
    table_t *table  = table_of(handle);
    extent_t extent = {(uintptr_t)*place, sizeof(table->copy)};

    if (table->own == NULL) {
        dl_iterate_phdr(clip_to_segment, &extent);
        table->place = place;
        table->own   = *place;
        *place       = memcpy(table->copy, table->own, extent.size);
    }
    return table->copy;
}

void **fault_internal_ops(uct_iface_h iface)
{
    /* uct_base_iface_t has the pointer right behind its uct_iface_t. */
    return own_copy(iface, (void **)(iface + 1));
}

void fault_slots_restore(const void *handle)
{
    const table_t *table = table_of(handle);

    if (table->place != NULL) {
        *table->place = table->own;
    }
}

#define CALL_TRANSPORT(_type, _name, _parameters, _arguments, _subject) \
    static _type _name _parameters \
    { \
        __typeof__(_name) *own = table_of(_subject)->own[FAULT_SLOT_##_name]; \
\
        return own _arguments; \
    }

FAULT_SLOTS(CALL_TRANSPORT)

#define SET_BOTTOM(_type, _name, ...) fault_bottom._name = _name;

void fault_slots_init(void)
{
    FAULT_SLOTS(SET_BOTTOM)
}

#define PATCH(_slots, _name) \
    if (fault_top._name != (_name)) { \
        (_slots)[FAULT_SLOT_##_name] = fault_top._name; \
    }
#define PATCH_IFACE(_type, _name, ...)     PATCH(fault_internal_ops(iface), _name)
#define PATCH_MD(_type, _name, ...)        PATCH(own_copy(md, (void **)md), _name)
#define PATCH_COMPONENT(_type, _name, ...) PATCH((void **)component, _name)

void fault_slots_patch_iface(uct_iface_h iface)
{
    FAULT_IFACE_SLOTS(PATCH_IFACE)
}

void fault_slots_patch_md(uct_md_h md)
{
    FAULT_MD_SLOTS(PATCH_MD)
}

/* A component holds its functions itself, and is never closed. */
void fault_slots_patch_component(uct_component_h component)
{
    table_t *table = table_of(component);

    if (table->own == NULL) {
        table->own = memcpy(table->copy, component,
                            (FAULT_SLOT_rkey_compare + 1) * sizeof(void *));
        FAULT_COMPONENT_SLOTS(PATCH_COMPONENT)
    }
}
