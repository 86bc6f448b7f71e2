/*
 * What a cts_t is inside, and the steps that the framework takes around a
 * case's body.
 */
#ifndef CTS_RANK_H
#define CTS_RANK_H

#include "entity/memory/memory.h"
#include "model/task.h"

/* Finished transfers stay this long, so that a second completion shows. */
#define CTS_RETIRED_MAX 256

typedef struct cts_traffic {
    struct cts_transfer_private *
            *started; /* By cts_transfer_start(); oldest first */
    size_t started_count;
    struct cts_transfer_private *posted; /* Accepted and not yet freed */
    struct cts_transfer_private *retired[CTS_RETIRED_MAX];
    size_t retired_count;
} cts_traffic_t;

struct cts {
    const cts_task_t *task;
    const cts_case_t *test_case;
    cts_instance_t instance;
    unsigned rank;

    /* The ranks that one run of the body owns. */
    cts_t *locals;
    unsigned local_count;

    cts_entity_t *entity;
    uct_ep_h *eps; /* By rank */
    bool *gone;    /* By rank; the locals share it */
    cts_inbox_t *inbox;
    cts_traffic_t traffic;
    bool abandoned;
    size_t *sizes;
    size_t size_count;
};

/* The resource of any rank. */
const cts_resource_t *cts_task_resource(const cts_task_t *task, unsigned rank);

/* Starts the GPU runtime that the instance needs, if any, on this thread. */
void cts_gpu_attach(const cts_t *t);

/* Each takes the first of the local ranks. */
void cts_setup(cts_t *t);
void cts_teardown(cts_t *t);

/* Connects the local ranks as the case's set-up says. */
void cts_connect_all(cts_t *t);

/* Neither of two endpoints may send before both have been joined: a network
 * transport would lose or repeat what came too early. Both ranks call it. */
void cts_await_connected(cts_t *t, unsigned peer);

/* Checks and frees the finished transfers. */
void cts_traffic_close(cts_t *t);

/* Fails for each descriptor, thread or shared mapping gained since `before`. */
void cts_usage_check(const cts_usage_t *before);

#endif
