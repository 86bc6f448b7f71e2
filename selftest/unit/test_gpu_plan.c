/*
 * What the planner makes of the suite's own cases on hardware that is not here:
 * a NIC that registers GPU memory, and a GPU's transports.
 */
#include "unit.h"

#include "entity/memory/memory.h"
#include "runner/plan.h"

#define HOST      CTS_BIT(UCS_MEMORY_TYPE_HOST)
#define ROCM      CTS_BIT(UCS_MEMORY_TYPE_ROCM)
#define RMA_ZCOPY (UCT_IFACE_FLAG_PUT_ZCOPY | UCT_IFACE_FLAG_GET_ZCOPY)
#define MAX_KINDS 16

static cts_dut_t dut;
static cts_plan_t plan;

static void make_plan(uct_device_type_t type, uint64_t flags, uint64_t reg,
                      uint64_t access, const char *present)
{
    static cts_options_t options = {.max_ranks = CTS_DEFAULT_MAX_RANKS};
    cts_resource_t *resource     = &dut.resource;
    uct_iface_attr_t *attr       = &resource->attr;
    char *absent[MAX_KINDS];

    *resource =
            (cts_resource_t){.tl = "tl", .device = "dev", .device_type = type};
    resource->md_attr.cap.flags =
            UCT_MD_FLAG_REG | UCT_MD_FLAG_NEED_MEMH | UCT_MD_FLAG_NEED_RKEY;
    resource->md_attr.cap.reg_mem_types    = reg;
    resource->md_attr.cap.access_mem_types = access;
    attr->cap.flags        = flags | UCT_IFACE_FLAG_CONNECT_TO_IFACE;
    attr->cap.am.max_short = attr->cap.put.max_short = 128;
    attr->cap.am.max_bcopy = attr->cap.put.max_bcopy = 8192;
    attr->cap.am.max_zcopy = attr->cap.get.max_bcopy = 8192;
    attr->cap.put.max_zcopy = attr->cap.get.max_zcopy = 1024 * CTS_MIB;
    attr->cap.am.max_iov = attr->cap.put.max_iov = attr->cap.get.max_iov = 4;
    attr->cap.atomic64.fop_flags = CTS_BIT(UCT_ATOMIC_OP_ADD);

    for (size_t i = 0; cts_memory_kinds[i] != NULL; ++i) {
        absent[i] = cts_matches(present, cts_memory_kinds[i]->name) ?
                            NULL :
                            "no device";
    }
    plan = cts_plan_make(&(cts_inventory_t){.options       = &options,
                                            .duts          = &dut,
                                            .dut_count     = 1,
                                            .memory_absent = absent});
}

static void plan_infiniband(const char *present)
{
    make_plan(UCT_DEVICE_TYPE_NET,
              RMA_ZCOPY | UCT_IFACE_FLAG_AM_SHORT | UCT_IFACE_FLAG_AM_BCOPY |
                      UCT_IFACE_FLAG_AM_ZCOPY | UCT_IFACE_FLAG_PUT_SHORT |
                      UCT_IFACE_FLAG_PUT_BCOPY | UCT_IFACE_FLAG_GET_BCOPY |
                      UCT_IFACE_FLAG_CB_SYNC | UCT_IFACE_FLAG_ATOMIC_DEVICE,
              HOST | ROCM, HOST, present);
}

static int free_plan(void **state)
{
    cts_plan_free(&plan);
    return 0;
}

/* The first entry that runs, or that is skipped, under these names. */
static const cts_entry_t *find(const char *globs, bool skipped)
{
    for (size_t i = 0; i < plan.count; ++i) {
        if (((plan.entries[i].skip != NULL) == skipped) &&
            cts_matches(globs, plan.entries[i].name)) {
            return &plan.entries[i];
        }
    }
    return NULL;
}

static void a_nic_moves_rocm_memory_by_zero_copy(void **state)
{
    plan_infiniband("host rocm*");
    assert_non_null(find("*/am/sizes/zcopy/rocm_to_host", false));
    assert_non_null(find("*/rma/put_bounds/zcopy/rocm_to_rocm", false));
    assert_non_null(find("*/rma/put_bounds/zcopy/host_to_rocm-fine", false));
    assert_non_null(find("*/rma/get_bounds/zcopy/rocm_to_rocm", false));
    assert_non_null(find("*/rma/get_bounds/zcopy/rocm-pinned_to_rocm", false));
    assert_non_null(find("*/atomic/*/fetch_add64*/host_to_rocm", false));
    assert_non_null(find("*/rocm/graph/put_zcopy", false));
    assert_null(find("*cuda*", false));
}

static void a_nic_copies_only_from_the_host(void **state)
{
    plan_infiniband("host rocm*");
    assert_non_null(find("*/rma/put_bounds/short/host_to_rocm", false));
    assert_non_null(find("*/rma/get_bounds/bcopy/host_to_rocm", false));
    assert_null(find("*/atomic/*/rocm*_to_*", false));

    /* UCP stages GPU memory for these forms, so its cases do run. */
    assert_non_null(find("*/ucp/tagged/bcopy/rocm_to_host", false));
    assert_null(find("*/am/*short/rocm*_to_* */am/*bcopy/rocm*_to_* "
                     "*/rma/*short/rocm*_to_* */rma/*bcopy/rocm*_to_*",
                     false));
}

static void a_domain_without_the_type_gets_only_staged_messages(void **state)
{
    make_plan(UCT_DEVICE_TYPE_NET,
              RMA_ZCOPY | UCT_IFACE_FLAG_AM_BCOPY | UCT_IFACE_FLAG_CB_SYNC,
              HOST, HOST, "host rocm");
    assert_non_null(find("*/rocm/staged/bcopy/rocm", false));
    assert_null(find("*_to_rocm */rocm_to_*", false));
    assert_non_null(strstr(find("*/rocm/graph/*", true)->skip,
                           "rocm: the memory domain does not take it"));
}

static void host_memory_counts_if_it_is_only_registrable(void **state)
{
    make_plan(UCT_DEVICE_TYPE_ACC, RMA_ZCOPY | UCT_IFACE_FLAG_PUT_SHORT,
              HOST | ROCM, ROCM, "host rocm");
    assert_non_null(find("*/rma/put_bounds/zcopy/host_to_rocm", false));
    assert_non_null(find("*/rma/put_bounds/short/rocm_to_host", false));
}

static void an_ipc_transport_runs_every_case_on_gpu_memory(void **state)
{
    make_plan(UCT_DEVICE_TYPE_SHM, RMA_ZCOPY, ROCM, ROCM, "host rocm*");
    assert_non_null(find("*/rma/put_bounds/zcopy/rocm_to_rocm-fine", false));
    for (size_t i = 0; i < plan.count; ++i) {
        const cts_entry_t *entry = &plan.entries[i];

        if ((entry->skip == NULL) &&
            cts_matches("*/rma/* */flush/*", entry->name)) {
            assert_int_equal(entry->instance.local->type, UCS_MEMORY_TYPE_ROCM);
            assert_int_equal(entry->instance.remote->type,
                             UCS_MEMORY_TYPE_ROCM);
        }
    }
}

static void without_a_gpu_each_skip_says_why(void **state)
{
    plan_infiniband("host");
    assert_null(find("*rocm* *cuda*", false));
    for (size_t i = 0; (plan.entries != NULL) && (i < plan.count); ++i) {
        const cts_entry_t *entry = &plan.entries[i];

        if (cts_matches("*/rocm/*", entry->name)) {
            assert_true((entry->skip != NULL) &&
                        strstr(entry->skip, "rocm: no device"));
        }
    }
}

#define TEST(_function) cmocka_unit_test_teardown(_function, free_plan)

UNIT_MAIN(TEST(a_nic_moves_rocm_memory_by_zero_copy),
          TEST(a_nic_copies_only_from_the_host),
          TEST(a_domain_without_the_type_gets_only_staged_messages),
          TEST(host_memory_counts_if_it_is_only_registrable),
          TEST(an_ipc_transport_runs_every_case_on_gpu_memory),
          TEST(without_a_gpu_each_skip_says_why));
