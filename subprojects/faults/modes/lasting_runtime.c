/* Another component starts a runtime to count its devices, as ROCm's does. */
#include "fault.h"

#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

static void *idle(void *unused)
{
    for (;;) {
        pause();
    }
    return NULL;
}

static void start_runtime(void)
{
    pthread_t thread;

    eventfd(0, EFD_CLOEXEC);
    pthread_create(&thread, NULL, idle, NULL);
}

static ucs_status_t query(uct_component_h component, uct_component_attr_t *attr)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    uct_component_attr_t own   = {.field_mask = UCT_COMPONENT_ATTR_FIELD_NAME};

    if ((attr->field_mask & UCT_COMPONENT_ATTR_FIELD_MD_RESOURCE_COUNT) &&
        (next.component_query(component, &own) == UCS_OK) &&
        (strcmp(own.name, "sysv") == 0)) {
        pthread_once(&once, start_runtime);
    }
    return next.component_query(component, attr);
}

FAULT_MODE(lasting_runtime, .on = "self,tcp",
           .cases = "enum/* iface/* md/* v2/* ucp/by_* sockaddr/device_name*",
           .depth = FAULT_DEPTH_DEVICE,
           .about = "Counting sysv's domains starts a thread and opens a "
                    "descriptor for good.",
           .hooks.component_query = query);
