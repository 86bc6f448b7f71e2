/* Threads on their own workers, and on one memory domain. */
#include "group.h"

#include <uct-cts/region.h>

static cts_layout_t rank_threads(const cts_instance_t *instance)
{
    return (cts_layout_t){THREADS, THREADS, true};
}

static void own_workers(cts_t *t)
{
    static CTS_PER_JOB cts_entity_t *_Atomic owner;
    unsigned rank = cts_rank(t);
    unsigned peer = cts_resource(t)->in_process ? rank : rank ^ 1;
    cts_entity_t *entity;
    cts_pair_t pair;

    if ((rank == 0) && cts_param_is(t, "shared_md")) {
        owner = cts_entity_open(cts_resource(t),
                                &(cts_entity_params_t){.no_iface = true});
    }
    cts_barrier(t);
    entity = cts_entity_open(cts_resource(t),
                             &(cts_entity_params_t){.md_of = owner});
    pair   = cts_pair_prepare(t, entity, CTS_MIN(rank, peer),
                              CTS_MAX(rank, peer));
    cts_pair_connect(&pair);
    for (uint64_t round = 0; round < 2; ++round) {
        cts_barrier(t);
        exchange_pings(&pair, round * CTS_PING_WINDOW, CTS_PING_WINDOW / 2);
        cts_pair_check(&pair, CTS_EACH_OP);
    }
    cts_pair_disconnect(&pair);
    cts_region_close(pair.region);
    cts_barrier_idle(t);
    cts_entity_close(entity);
}

CTS_CASE(own_workers,
         .about = "Threads that each own a worker open, communicate and close "
                  "at the same time.",
         .rules = "MT-01", .params = "own_md shared_md",
         .setup = CTS_SETUP_NOTHING, .flags = CTS_KEEP_PROCESSES,
         .layout = rank_threads);

#define AREA_SIZE (256 * CTS_KIB)

static void *register_often(void *arg)
{
    thread_group_t *group = arg;
    uct_md_h md           = cts_entity(group->t)->md;
    uint64_t random       = cts_seed(group->t) + await_all_threads(group);
    double end            = cts_now() + 0.005;
    uct_mem_h handles[4];

    /* Long enough for the threads to overlap, even if each call is quick. */
    for (unsigned round = 0; (round < 25) || (cts_now() < end); ++round) {
        for (size_t i = 0; i < CTS_COUNT(handles); ++i) {
            size_t offset = cts_random_in(&random, 0, AREA_SIZE / 2);

            cts_check_ok(
                    "MT-02",
                    uct_md_mem_reg(md, (uint8_t *)group->memory + offset,
                                   cts_random_in(&random, 1, AREA_SIZE / 2),
                                   UCT_MD_MEM_ACCESS_ALL, &handles[i]));
        }
        for (size_t i = 0; i < CTS_COUNT(handles); ++i) {
            cts_check_ok("MT-02", uct_md_mem_dereg(md, handles[i]));
        }
    }
    return NULL;
}

static void register_together(cts_t *t)
{
    cts_buffer_t *area   = cts_guarded_alloc(cts_entity(t), AREA_SIZE);
    thread_group_t group = {.t = t, .memory = area->data};
    cts_pair_t pair;

    cts_pattern_fill(area->data, AREA_SIZE, cts_seed(t), 0);
    run_thread_group(&group, register_often);
    cts_check("MT-02", "bytes-changed",
              cts_pattern_scan(area->data, AREA_SIZE, cts_seed(t), 0) ==
                      AREA_SIZE,
              "the registered bytes changed");
    pair = cts_pair_open(t, cts_entity(t));
    cts_pair_check(&pair, CTS_EACH_OP);
}

CTS_CASE(register_together,
         .about = "Threads register overlapping ranges on one domain at once.",
         .rules = "MT-02", .setup = CTS_SETUP_IFACE, .ranks = 1,
         .needs.md = UCT_MD_FLAG_REG, .needs.also = "host-registration");
