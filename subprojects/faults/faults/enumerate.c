/* Faults in the lists of components, memory domains and resources. */
#include "fault.h"

#include <fcntl.h>

static ucs_status_t list_fewer(uct_component_h **list, unsigned *count)
{
    static uct_component_h *last;
    ucs_status_t status = next.query_components(list, count);

    /* malloc() hands out the list that was just released. */
    *count -= *list == last;
    last = *list;
    return status;
}

FAULT(later_lists_lack_a_component, .rule = "ENUM-01", .on = "self",
      .about = "A query after a release lacks the last component.",
      .hooks.query_components = list_fewer);

static ucs_status_t name_alike(uct_component_h component,
                               uct_component_attr_t *attr)
{
    ucs_status_t status = next.component_query(component, attr);

    if ((attr->field_mask & UCT_COMPONENT_ATTR_FIELD_NAME) &&
        (strcmp(attr->name, "sysv") == 0)) {
        strcpy(attr->name, "self");
    }
    return status;
}

FAULT(components_share_a_name, .rule = "ENUM-02", .on = "self,sysv",
      .about                 = "The sysv component calls itself self.",
      .hooks.component_query = name_alike);

static ucs_status_t write_unasked(uct_component_h component,
                                  uct_component_attr_t *attr)
{
    if (!(attr->field_mask & UCT_COMPONENT_ATTR_FIELD_FLAGS)) {
        attr->flags = 0;
    }
    return next.component_query(component, attr);
}

FAULT(component_flags_are_always_written, .rule = "ENUM-03", .on = "self",
      .about = "A component's flags are written though not asked for.",
      .hooks.component_query = write_unasked);

static ucs_status_t end_list(uct_component_h component,
                             uct_component_attr_t *attr)
{
    uct_component_attr_t size = {
            .field_mask = UCT_COMPONENT_ATTR_FIELD_MD_RESOURCE_COUNT};

    if (attr->field_mask & UCT_COMPONENT_ATTR_FIELD_MD_RESOURCES) {
        next.component_query(component, &size);
        attr->md_resources[size.md_resource_count].md_name[0] = '\0';
    }
    return next.component_query(component, attr);
}

FAULT(domain_list_is_terminated, .rule = "ENUM-04", .on = "self",
      .about = "An empty name is written after the last memory domain.",
      .hooks.component_query = end_list);

static void leak_on_close(uct_md_h md)
{
    (void)open("/dev/null", O_RDONLY | O_CLOEXEC);
    next.md_close(md);
}

FAULT(domain_leaks_a_descriptor, .rule = "ENUM-05", .on = "self",
      .about          = "Each memory domain leaks a file descriptor.",
      .hooks.md_close = leak_on_close);

static ucs_status_t invent_device(uct_md_h md, uct_tl_resource_desc_t **list,
                                  unsigned *count)
{
    ucs_status_t status = next.md_query_tl_resources(md, list, count);

    if ((status == UCS_OK) && (*count > 0)) {
        (*list)->sys_device = 77;
    }
    return status;
}

FAULT(system_device_is_invented, .rule = "ENUM-06", .on = "self",
      .about = "A resource names a system device that does not exist.",
      .hooks.md_query_tl_resources = invent_device);
