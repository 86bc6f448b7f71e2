#include "crew.h"

void start_thread(pthread_t *thread, void *(*run)(void *), void *arg)
{
    if (pthread_create(thread, NULL, run, arg) != 0) {
        cts_broken("cannot start a thread; raise `ulimit -u`");
    }
}

unsigned line_up(crew_t *crew)
{
    unsigned index = crew->started++;

    cts_await_idle(NULL, "await-thread", "the other threads",
                   crew->started == THREADS);
    return index;
}

void run_crew(crew_t *crew, void *(*run)(void *))
{
    pthread_t threads[THREADS];

    crew->started = 0;
    for (size_t i = 0; i < THREADS; ++i) {
        start_thread(&threads[i], run, crew);
    }
    for (size_t i = 0; i < THREADS; ++i) {
        pthread_join(threads[i], NULL);
    }
}

void stream_probes(const cts_pair_t *path, uint64_t first, uint64_t count)
{
    for (uint64_t i = first; path->sends && (i < first + count); ++i) {
        cts_ping_send(path, i);
    }
    if (path->sends) {
        cts_ep_flush(path->ep);
    }
    for (uint64_t i = first; path->receives && (i < first + count); ++i) {
        cts_ping_recv(path, i);
    }
    cts_pair_barrier(path);
}
