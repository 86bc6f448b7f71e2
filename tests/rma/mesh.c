/* Each of several processes is an initiator and a target of all the others. */
#include <uct-cts/ranks.h>
#include <uct-cts/region.h>
#include <uct-cts/steps.h>

#define RANKS  3
#define ROUNDS 4

/* For each ordered pair of ranks, in a round. */
#define TRANSFERS 48
#define LONGEST   (4 * CTS_KIB)
#define SLOT      (LONGEST + (2 * CTS_GUARD_SIZE))

#define MOVES_DATA (CTS_EACH_AM_FORM | CTS_EACH_PUT_FORM | CTS_EACH_GET_FORM)

typedef struct mesh {
    cts_t *t;
    cts_region_t *regions[RANKS];
    cts_inbox_t *inboxes[RANKS]; /* The id of a message is its sender */
    unsigned round;
} mesh_t;

/* Forked processes tend to put their regions at one address, so only the
 * endpoint and the key tell them apart. */
static void open_mesh(mesh_t *mesh)
{
    cts_t *t             = mesh->t;
    cts_entity_t *entity = cts_entity(t);
    cts_buffer_t *buffer = cts_buffer_create(
            entity, &(cts_buffer_params_t){
                            RANKS * TRANSFERS * SLOT, cts_instance(t)->remote,
                            .remote = true, .alignment = CTS_EXACTLY(0)});

    cts_region_export(t, entity, buffer, CTS_OTHER_RANKS);
    mesh->regions[cts_rank(t)] = cts_region_open(entity, buffer, NULL);
    for (unsigned step = 1; step < RANKS; ++step) {
        unsigned peer = (cts_rank(t) + step) % RANKS;

        mesh->regions[peer] = cts_region_import(t, entity, NULL, peer);
        if (cts_op_first(&entity->attr, CTS_EACH_AM_FORM) != CTS_OP_NONE) {
            mesh->inboxes[peer] =
                    (peer == 0) ? cts_inbox(t) : cts_inbox_open(entity, peer);
        }
    }
}

static cts_transfer_params_t transfer_of(const mesh_t *mesh, unsigned from,
                                         unsigned to, unsigned index)
{
    cts_t *t        = mesh->t;
    uint64_t random = cts_mix(cts_mix(cts_seed(t), (from * RANKS) + to),
                              (mesh->round * TRANSFERS) + index);
    bool moves_data = (index % 4 != 0) && (cts_usable_ops(t, MOVES_DATA) != 0);
    cts_transfer_params_t transfer = {
            .op     = cts_op_draw(t, moves_data ? MOVES_DATA : CTS_EACH_OP,
                                  &random),
            .ep     = cts_ep_to(t, to),
            .id     = from,
            .region = mesh->regions[to],
            .offset = ((from * TRANSFERS) + index) * SLOT};

    transfer.length =
            cts_fit(t, transfer.op, cts_random_in(&random, 8, LONGEST));
    transfer.seed    = cts_random(&random);
    transfer.initial = transfer.compare = cts_random(&random);
    transfer.value                      = cts_random(&random);
    return transfer;
}

static void prepare(mesh_t *mesh, unsigned peer, unsigned index)
{
    cts_transfer_params_t transfer =
            transfer_of(mesh, peer, cts_rank(mesh->t), index);

    cts_target_prepare(mesh->t, &transfer);
}

static void start(mesh_t *mesh, unsigned peer, unsigned index)
{
    cts_transfer_params_t transfer =
            transfer_of(mesh, cts_rank(mesh->t), peer, index);

    cts_transfer_start(mesh->t, &transfer);
}

static void await_effect(mesh_t *mesh, unsigned peer, unsigned index)
{
    cts_transfer_params_t transfer =
            transfer_of(mesh, peer, cts_rank(mesh->t), index);

    cts_context("from rank %u", peer);
    if (cts_op_info(transfer.op)->op_type == CTS_AM) {
        cts_inbox_await(mesh->inboxes[peer], transfer.length, transfer.seed);
    } else {
        cts_target_await(mesh->t, &transfer);
    }
    cts_context_clear();
}

/* The peers take turns, so that consecutive calls use different endpoints. */
static void for_each_transfer(mesh_t *mesh,
                              void (*part)(mesh_t *, unsigned, unsigned))
{
    for (unsigned index = 0; index < TRANSFERS; ++index) {
        for (unsigned step = 1; step < RANKS; ++step) {
            part(mesh, (cts_rank(mesh->t) + step) % RANKS, index);
        }
    }
}

static void all_to_all(cts_t *t)
{
    mesh_t mesh = {t};

    open_mesh(&mesh);
    for (; mesh.round < ROUNDS; ++mesh.round) {
        for_each_transfer(&mesh, prepare);
        cts_barrier(t);
        for_each_transfer(&mesh, start);
        cts_transfer_flush(t);
        cts_barrier(t);
        for_each_transfer(&mesh, await_effect);
    }
}

CTS_CASE(all_to_all,
         .about = "Three processes send, put, get and apply atomics to each "
                  "other at once, and each operation reaches the peer of its "
                  "endpoint.",
         .rules = "RMA-16 RMA-14 AM-21", .each = CTS_EACH_MEMORY,
         .ranks = RANKS, .setup = CTS_SETUP_MESH, .flags = CTS_NEEDS_PEER,
         .needs.any_op = CTS_EACH_OP);
