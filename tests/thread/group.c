#include "group.h"

void start_thread(pthread_t *thread, void *(*run)(void *), void *arg)
{
    if (pthread_create(thread, NULL, run, arg) != 0) {
        cts_broken("cannot start a thread; raise `ulimit -u`");
    }
}

unsigned await_all_threads(thread_group_t *group)
{
    unsigned index = group->started++;

    cts_await_idle(NULL, "await-thread", "the other threads",
                   group->started == THREADS);
    return index;
}

void run_thread_group(thread_group_t *group, void *(*run)(void *))
{
    pthread_t threads[THREADS];

    group->started = 0;
    for (size_t i = 0; i < THREADS; ++i) {
        start_thread(&threads[i], run, group);
    }
    for (size_t i = 0; i < THREADS; ++i) {
        pthread_join(threads[i], NULL);
    }
}

void exchange_pings(const cts_pair_t *pair, uint64_t first, uint64_t count)
{
    for (uint64_t i = first; pair->sends && (i < first + count); ++i) {
        cts_ping_send(pair, i);
    }
    if (pair->sends) {
        cts_ep_flush(pair->ep);
    }
    for (uint64_t i = first; pair->receives && (i < first + count); ++i) {
        cts_ping_recv(pair, i);
    }
    cts_pair_barrier(pair);
}
