/* Preloaded, it makes UCX crash as it counts the memory domains of sysv. */
#include <dlfcn.h>
#include <signal.h>
#include <string.h>
#include <uct/api/uct.h>

ucs_status_t uct_component_query(uct_component_h component,
                                 uct_component_attr_t *attr)
{
    __typeof__(uct_component_query) *real =
            dlsym(RTLD_NEXT, "uct_component_query");
    uct_component_attr_t own = {.field_mask = UCT_COMPONENT_ATTR_FIELD_NAME};

    if ((attr->field_mask & UCT_COMPONENT_ATTR_FIELD_MD_RESOURCE_COUNT) &&
        (real(component, &own) == UCS_OK) && (strcmp(own.name, "sysv") == 0)) {
        raise(SIGSEGV);
    }
    return real(component, attr);
}
