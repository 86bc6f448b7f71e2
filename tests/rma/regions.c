/* The remote memory: its ends, its access rights, and doing without keys. */
#include <uct-cts/process.h>
#include <uct-cts/region.h>
#include <uct-cts/steps.h>

#include <stdlib.h>

#define FORMS (CTS_EACH_PUT_FORM | CTS_EACH_GET_FORM)

#define REGION_LENGTH (20 * CTS_KIB)

static void edges(cts_t *t)
{
    size_t page = cts_page_size(), length = 8 * page;
    cts_region_t *low = cts_region_with(
            t, CTS_TARGET,
            &(cts_buffer_params_t){length, .alignment = CTS_AT_START});
    cts_region_t *high = cts_region_with(
            t, CTS_TARGET,
            &(cts_buffer_params_t){length, .alignment = CTS_AT_END});
    uint64_t random = cts_seed(t);

    CTS_FOR_OPS (t, op, FORMS) {
        for (size_t wanted = 1; wanted <= page;
             wanted += 1 + (wanted / 16 * wanted / 2)) {
            size_t size                       = cts_fit(t, op, wanted);
            cts_transfer_params_t transfers[] = {
                    {.region = low, .offset = 0},
                    {.region = high, .offset = length - size},
                    {.region = low, .offset = (3 * page) - size},
                    {.region = low, .offset = 5 * page},
                    {.region = high, .offset = (3 * page) - ((size + 1) / 2)}};

            for (size_t i = 0; i < CTS_COUNT(transfers); ++i) {
                transfers[i].op     = op;
                transfers[i].length = size;
                transfers[i].seed   = cts_random(&random);
            }
            cts_series_run(t, transfers, CTS_COUNT(transfers));
        }
    }
}

CTS_CASE(edges,
         .about = "Puts and gets reach the first and last bytes of registered "
                  "memory, and both sides of a page boundary.",
         .rules = "RMA-08 RMA-07", .each = CTS_EACH_MEMORY,
         .flags = CTS_ANY_MODE, .needs.any_op = FORMS);

static void access_rights(cts_t *t)
{
    static const struct {
        uint64_t ops;
        unsigned access;
    } rights[] = {{CTS_EACH_PUT_FORM, UCT_MD_MEM_ACCESS_REMOTE_PUT},
                  {CTS_EACH_GET_FORM, UCT_MD_MEM_ACCESS_REMOTE_GET},
                  {CTS_EACH_ATOMIC, UCT_MD_MEM_ACCESS_REMOTE_ATOMIC}};

    for (size_t i = 0; i < CTS_COUNT(rights); ++i) {
        cts_buffer_params_t memory = {
                REGION_LENGTH, .alignment = CTS_EXACTLY(0),
                .access = rights[i].access | UCT_MD_MEM_ACCESS_LOCAL_READ |
                          UCT_MD_MEM_ACCESS_LOCAL_WRITE};
        cts_region_t *region = cts_region_with(t, CTS_TARGET, &memory);

        CTS_FOR_OPS (t, op, rights[i].ops) {
            uint64_t seed = cts_mix(cts_seed(t), op);

            cts_series_run(
                    t,
                    &(cts_transfer_params_t){.op      = op,
                                             .region  = region,
                                             .offset  = 64,
                                             .length  = cts_fit(t, op, 9000),
                                             .seed    = seed,
                                             .initial = seed,
                                             .compare = seed,
                                             .value   = cts_mix(seed, 1)},
                    1);
        }
    }
}

CTS_CASE(access_rights,
         .about = "Memory that allows only remote put, only get or only "
                  "atomics serves those operations.",
         .rules = "RMA-12", .each = CTS_EACH_MEMORY, .flags = CTS_ANY_MODE,
         .needs.any_op = FORMS | CTS_EACH_ATOMIC);

/* Moves bytes to or from memory that nobody has registered. */
static void transfer_unregistered(cts_t *t,
                                  const cts_transfer_params_t *transfer)
{
    const cts_memory_t *memory = cts_local_memory(t, transfer->op);
    uct_completion_t comp      = cts_counter(1);
    size_t size                = transfer->region->length;
    void *data                 = memory->alloc(size);
    const char *wrong;

    if (data == NULL) {
        cts_broken("cannot allocate %s memory; free some", memory->name);
    }
    if (cts_op_info(transfer->op)->op_type == CTS_PUT) {
        cts_memory_fill(memory, data, transfer->length, transfer->seed, 0);
    }
    if (cts_call_post(&(cts_call_t){
                .op     = transfer->op,
                .ep     = cts_ep(t),
                .region = transfer->region,
                .local  = {data, transfer->length, UCT_MEM_HANDLE_NULL, 0, 1},
                .comp   = &comp}) == UCS_INPROGRESS) {
        cts_await("COMP-01", "await-completion",
                  "the completion of an operation", comp.count == 0);
        cts_check_ok("RMA-11", comp.status);
    }
    cts_transfer_flush(t);
    wrong = cts_memory_diagnose(memory, data, transfer->length, transfer->seed,
                                0);
    cts_check("RMA-11", "wrong-data", wrong == NULL, "in the local buffer, %s",
              wrong);
    memory->free(data, size);
}

static void no_keys(cts_t *t)
{
    uint64_t flags       = cts_entity(t)->md_attr.cap.flags;
    cts_region_t keyless = *cts_region_sized(t, CTS_TARGET, REGION_LENGTH);

    CTS_FOR_OPS (t, op, FORMS) {
        cts_transfer_params_t transfer = {.op     = op,
                                          .region = &keyless,
                                          .length = cts_fit(t, op, 9000),
                                          .seed   = cts_mix(cts_seed(t), op)};

        if (!(flags & UCT_MD_FLAG_NEED_RKEY)) {
            keyless.rkey = cts_mix(transfer.seed, 1);
            cts_series_run(t, &transfer, 1);
            keyless.rkey = UCT_INVALID_RKEY;
        }
        if (flags & UCT_MD_FLAG_NEED_MEMH) {
            continue;
        }
        if (cts_is(t, CTS_TARGET)) {
            cts_target_prepare(t, &transfer);
        }
        cts_barrier(t);
        if (cts_is(t, CTS_INITIATOR)) {
            transfer_unregistered(t, &transfer);
        }
        cts_barrier(t);
        if (cts_is(t, CTS_TARGET)) {
            cts_target_await(t, &transfer);
        }
    }
}

CTS_NEED("optional-key", "has both NEED_MEMH and NEED_RKEY",
         !(resource->md_attr.cap.flags & UCT_MD_FLAG_NEED_MEMH) ||
                 !(resource->md_attr.cap.flags & UCT_MD_FLAG_NEED_RKEY));

CTS_CASE(no_keys,
         .about = "A transport that needs no memory handle takes NULL, and one "
                  "that needs no remote key takes any.",
         .rules = "RMA-11", .each = CTS_EACH_MEMORY, .flags = CTS_ANY_MODE,
         .needs.any_op = FORMS, .needs.also = "optional-key");
