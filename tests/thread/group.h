/* A few threads that do the same thing at the same time. */
#ifndef CTS_TESTS_THREAD_GROUP_H
#define CTS_TESTS_THREAD_GROUP_H

#include <uct-cts/pair.h>

#include <pthread.h>

#define THREADS 4

typedef struct thread_group {
    cts_t *t;
    const cts_pair_t *pair;
    pthread_mutex_t *lock; /* NULL: the worker has its own */
    void *memory;
    _Atomic unsigned started;
    _Atomic unsigned finished;
} thread_group_t;

void start_thread(pthread_t *thread, void *(*run)(void *), void *arg);

/* Gives the thread its index, once all are running. */
unsigned await_all_threads(thread_group_t *group);

/* Returns when all have ended. */
void run_thread_group(thread_group_t *group, void *(*run)(void *));

/* Sends all of these pings, and then awaits them. */
void exchange_pings(const cts_pair_t *pair, uint64_t first, uint64_t count);

#endif
