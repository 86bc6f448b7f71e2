/*
 * Stands in for libuct's exported functions, and decides for each call whether
 * it goes through the layers.
 */
#include "core/core.h"

#include <dlfcn.h>
#include <link.h>

/* Owns the state that marks a handle, and is itself a handle never marked. */
static const char chosen_mark;

/* Stands for an endpoint of a connection manager, whose callbacks may use it
 * before uct_ep_create() has returned. */
static const char fault_any_cm;

void fault_choose(const void *handle)
{
    fault_state(&chosen_mark, handle, 0);
}

static bool is_chosen(const void *handle)
{
    return (handle == NULL) || fault_has_state(&chosen_mark, handle);
}

static const void *fault_open_subject(uct_md_h md,
                                      const uct_iface_params_t *params)
{
    bool is_other = (params->field_mask & UCT_IFACE_PARAM_FIELD_DEVICE) &&
                    !fault_is_chosen_name(params->mode.device.tl_name);

    /* UCP's stub ifaces have no memory domain. */
    return (is_other || (md == NULL)) ? (const void *)&chosen_mark : md;
}

static const void *fault_create_subject(const uct_ep_params_t *params)
{
    if (params->field_mask & UCT_EP_PARAM_FIELD_IFACE) {
        return params->iface;
    }
    return (params->field_mask & UCT_EP_PARAM_FIELD_CM) ? params->cm : NULL;
}

/* 1 if the object holds the address and is libuct, one of its modules or this
 * library; -1 if it is another that holds it. */
static int classify(struct dl_phdr_info *object, size_t size, void *address)
{
    const char *name = basename(object->dlpi_name);

    for (size_t i = 0; i < object->dlpi_phnum; ++i) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start           = object->dlpi_addr + segment->p_vaddr;

        if ((segment->p_type == PT_LOAD) &&
            ((uintptr_t)address - start < segment->p_memsz)) {
            return ((strncmp(name, "libuct.", strlen("libuct.")) == 0) ||
                    (strncmp(name, "libuct_", strlen("libuct_")) == 0) ||
                    (strcmp(name, "libuct-faults.so") == 0)) ?
                           1 :
                           -1;
        }
    }
    return 0;
}

/* UCX calls some of its own exported functions, even before this library has
 * started; a layer that saw those calls would act twice. */
static bool is_inner_call(void *caller)
{
    return (fault_top.post == NULL) || (dl_iterate_phdr(classify, caller) == 1);
}

static void *find_real(const char *name)
{
    void *function = dlsym(RTLD_NEXT, name);

    if (function == NULL) {
        fault_die("this UCX has no %s", name);
    }
    return function;
}

#define EXPORT(_type, _name, _parameters, _arguments, _subject) \
    FAULT_PUBLIC _type uct_##_name _parameters \
    { \
        if (!is_inner_call(__builtin_return_address(0)) && \
            is_chosen(_subject)) { \
            return fault_top._name _arguments; \
        } \
        if (fault_real._name == NULL) { \
            fault_real._name = find_real("uct_" #_name); \
        } \
        return fault_real._name _arguments; \
    }

FAULT_EXPORTS(EXPORT)

/* Opening a memory domain is the only way to learn its transports. */
static bool md_has_chosen(uct_component_h component, const char *name)
{
    uct_tl_resource_desc_t *resources;
    uct_md_config_t *config;
    bool found = false;
    unsigned count;
    uct_md_h md;

    if (uct_md_config_read(component, NULL, NULL, &config) != UCS_OK) {
        return false;
    }
    if (uct_md_open(component, name, config, &md) == UCS_OK) {
        if (uct_md_query_tl_resources(md, &resources, &count) == UCS_OK) {
            for (unsigned i = 0; i < count; ++i) {
                found |= fault_is_chosen_name(resources[i].tl_name);
            }
            uct_release_tl_resource_list(resources);
        }
        uct_md_close(md);
    }
    uct_config_release(config);
    return found;
}

static bool has_chosen_name(uct_component_h component)
{
    uct_component_attr_t attr = {.field_mask = UCT_COMPONENT_ATTR_FIELD_NAME};

    return (uct_component_query(component, &attr) == UCS_OK) &&
           fault_is_chosen_name(attr.name);
}

static bool has_chosen_transport(uct_component_h component)
{
    uct_component_attr_t attr = {
            .field_mask = UCT_COMPONENT_ATTR_FIELD_MD_RESOURCE_COUNT};
    bool found = false;

    if (uct_component_query(component, &attr) != UCS_OK) {
        return false;
    }
    attr.field_mask = UCT_COMPONENT_ATTR_FIELD_MD_RESOURCES;
    attr.md_resources =
            alloca(attr.md_resource_count * sizeof(*attr.md_resources));
    if (uct_component_query(component, &attr) != UCS_OK) {
        return false;
    }
    for (unsigned i = 0; (i < attr.md_resource_count) && !found; ++i) {
        found = md_has_chosen(component, attr.md_resources[i].md_name);
    }
    return found;
}

static size_t choose_among(uct_component_h *list, unsigned count,
                           bool (*test)(uct_component_h))
{
    size_t found = 0;

    for (unsigned i = 0; i < count; ++i) {
        if (is_chosen(list[i]) || test(list[i])) {
            fault_slots_patch_component(list[i]);
            fault_choose(list[i]);
            ++found;
        }
    }
    return found;
}

static ucs_status_t query_components(uct_component_h **list, unsigned *count)
{
    ucs_status_t status = fault_real.query_components(list, count);

    /* Most transports are named as their component is. */
    if ((status == UCS_OK) &&
        (choose_among(*list, *count, has_chosen_name) == 0) &&
        (choose_among(*list, *count, has_chosen_transport) == 0)) {
        fault_die("UCT_FAULT_TL is '%s', which matches no transport",
                  getenv("UCT_FAULT_TL"));
    }
    return status;
}

static ucs_status_t md_open(uct_component_h component, const char *name,
                            const uct_md_config_t *config, uct_md_h *md)
{
    ucs_status_t status = fault_real.md_open(component, name, config, md);

    if (status == UCS_OK) {
        fault_slots_patch_md(*md);
        fault_choose(*md);
    }
    return status;
}

static void md_close(uct_md_h md)
{
    fault_slots_restore(md);
    fault_forget(md);
    fault_real.md_close(md);
}

static ucs_status_t cm_open(uct_component_h component, uct_worker_h worker,
                            const uct_cm_config_t *config, uct_cm_h *cm)
{
    ucs_status_t status = fault_real.cm_open(component, worker, config, cm);

    if (status == UCS_OK) {
        fault_choose(*cm);
        fault_choose(&fault_any_cm);
    }
    return status;
}

static void cm_close(uct_cm_h cm)
{
    fault_forget(cm);
    fault_real.cm_close(cm);
}

static ucs_status_t ep_create(const uct_ep_params_t *params, uct_ep_h *ep)
{
    ucs_status_t status = fault_real.ep_create(params, ep);

    if (status == UCS_OK) {
        fault_choose(*ep);
    }
    return status;
}

static void ep_destroy(uct_ep_h ep)
{
    fault_real.ep_destroy(ep);
    fault_forget(ep);
}

#define FIND(_type, _name, ...) fault_real._name = find_real("uct_" #_name);

void fault_exports_init(void)
{
    FAULT_EXPORTS(FIND)
    fault_bottom                  = fault_real;
    fault_bottom.query_components = query_components;
    fault_bottom.md_open          = md_open;
    fault_bottom.md_close         = md_close;
    fault_bottom.cm_open          = cm_open;
    fault_bottom.cm_close         = cm_close;
    fault_bottom.ep_create        = ep_create;
    fault_bottom.ep_destroy       = ep_destroy;
}
