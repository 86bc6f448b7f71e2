/* The needs that cases of several areas cite in `.needs.also`. */
#include <string.h>
#include <uct-cts/catalog.h>
#include <uct-cts/collective.h>
#include <uct-cts/gpu.h>
#include <uct-cts/kernel.h>
#include <uct-cts/tag.h>

#define HOST CTS_BIT(UCS_MEMORY_TYPE_HOST)

CTS_NEED("active-messages", "lacks active messages",
         cts_op_first(&resource->attr, CTS_EACH_AM_FORM) != CTS_OP_NONE);

CTS_NEED("host-operations", "has no operation that the host can post",
         cts_op_first(&resource->attr, CTS_EACH_OP) != CTS_OP_NONE);

CTS_NEED("single-delivery", "has AM_DUP, so a message may arrive twice",
         !(resource->attr.cap.flags & UCT_IFACE_FLAG_AM_DUP));

CTS_NEED("host-allocation", "does not allocate host memory",
         (resource->md_attr.cap.flags & UCT_MD_FLAG_ALLOC) &&
                 (resource->md_attr.cap.alloc_mem_types & HOST));

CTS_NEED("host-registration", "does not register host memory",
         (resource->md_attr.cap.flags & UCT_MD_FLAG_REG) &&
                 (resource->md_attr.cap.reg_mem_types & HOST));

CTS_NEED("host-access", "does not access host memory",
         resource->md_attr.cap.access_mem_types &HOST);

CTS_NEED("cpu-access", "the CPU cannot touch this memory",
         instance->remote->host_access);

CTS_NEED("second-device", "needs a second device", instance->devices >= 2);

/* A workload can run over the protocol that the instance's parameter names. */
CTS_NEED("protocol", cts_carrier_unmet(instance),
         cts_carrier_unmet(instance) == NULL);

/* The form of tag message that the parameter names, or any without one. */
CTS_NEED("tag-form", cts_tag_unmet(instance), cts_tag_unmet(instance) == NULL);

CTS_NEED("kernel-ops", cts_batch_unmet(instance),
         cts_batch_unmet(instance) == NULL);

CTS_NEED("one-host", "needs both ranks on one host", instance->hosts <= 1);

CTS_NEED("scenario", "moves no host memory",
         (resource->resource_type == CTS_RESOURCE_CM) ||
                 ((cts_op_first(&resource->attr, CTS_EACH_OP) != CTS_OP_NONE) &&
                  !cts_resource_is_gpu(resource)));

/* The case makes devices of its own, so one instance stands for all. */
CTS_NEED("ip-loopback", "is not on the loopback interface of IP",
         strcmp(resource->device, "lo") == 0);
