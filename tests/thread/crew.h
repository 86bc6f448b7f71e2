/* A few threads that do the same thing at the same time. */
#ifndef CTS_TESTS_CREW_H
#define CTS_TESTS_CREW_H

#include <uct-cts/pair.h>

#include <pthread.h>

#define THREADS 4

typedef struct crew {
    cts_t *t;
    const cts_pair_t *path;
    pthread_mutex_t *lock; /* NULL: the worker has its own */
    void *memory;
    _Atomic unsigned started;
    _Atomic unsigned finished;
} crew_t;

void start_thread(pthread_t *thread, void *(*run)(void *), void *arg);

/* Gives the thread its index, once all are running. */
unsigned line_up(crew_t *crew);

/* Returns when all have ended. */
void run_crew(crew_t *crew, void *(*run)(void *));

/* Sends all of these probes, and then awaits them. */
void stream_probes(const cts_pair_t *path, uint64_t first, uint64_t count);

#endif
