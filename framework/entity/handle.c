/* The handle table of listeners and connections, and waiting for UCX's async
 * thread. */
#include "entity/conn.h"

#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* Tokens are far apart, so that a corrupted one matches no other handle. */
#define TOKEN_STEP ((uintptr_t)1009)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static TAILQ_HEAD(, cts_handle) table = TAILQ_HEAD_INITIALIZER(table);
static uintptr_t last_token;

void cts_handle_add(cts_handle_t *handle, cts_entity_t *entity,
                    void (*close)(cts_handle_t *))
{
    pthread_mutex_lock(&lock);
    last_token += TOKEN_STEP;
    handle->token  = (void *)last_token;
    handle->entity = entity;
    handle->close  = close;
    TAILQ_INSERT_HEAD(&table, handle, in_table);
    pthread_mutex_unlock(&lock);
}

void cts_handle_remove(cts_handle_t *handle)
{
    pthread_mutex_lock(&lock);
    TAILQ_REMOVE(&table, handle, in_table);
    pthread_mutex_unlock(&lock);
}

cts_handle_t *cts_handle_find(void *token, const char *rule)
{
    uintptr_t number = (uintptr_t)token;
    cts_handle_t *handle;
    bool was_issued;

    pthread_mutex_lock(&lock);
    was_issued = (number > 0) && (number <= last_token) &&
                 (number % TOKEN_STEP == 0);
    TAILQ_FOREACH (handle, &table, in_table) {
        if (handle->token == token) {
            break;
        }
    }
    pthread_mutex_unlock(&lock);
    cts_check(rule, "wrong-user-data", was_issued,
              "a callback got %p, which is not its user_data", token);
    return handle;
}

static cts_handle_t *newest_of(const cts_entity_t *entity)
{
    cts_handle_t *handle;

    pthread_mutex_lock(&lock);
    TAILQ_FOREACH (handle, &table, in_table) {
        if (handle->entity == entity) {
            break;
        }
    }
    pthread_mutex_unlock(&lock);
    return handle;
}

void cts_handles_close(cts_entity_t *entity)
{
    if (newest_of(entity) != NULL) {
        /* A hook may still be answering a request on the async thread. */
        cts_async_drain(entity);
    }
    for (cts_handle_t *handle; (handle = newest_of(entity)) != NULL;) {
        handle->close(handle);
    }
}

static void count_call(int fd, ucs_event_set_types_t events, void *arg)
{
    eventfd_t count;

    if (eventfd_read(fd, &count) == 0) {
        ++*(_Atomic unsigned *)arg;
    }
}

static int add_handler(unsigned count, _Atomic unsigned *calls,
                       ucs_async_context_t *async)
{
    int fd = eventfd(count, EFD_SEMAPHORE | EFD_NONBLOCK);

    if ((fd < 0) && cts_relieve()) {
        fd = eventfd(count, EFD_SEMAPHORE | EFD_NONBLOCK);
    }
    if ((fd < 0) ||
        (CTS_RETRIED(ucs_async_set_event_handler(
                 UCS_ASYNC_MODE_THREAD_MUTEX, fd, UCS_EVENT_SET_EVREAD,
                 count_call, (void *)calls, async)) != UCS_OK)) {
        cts_broken("cannot add an async handler; raise `ulimit -n`");
    }
    return fd;
}

static void remove_handler(void *fd)
{
    ucs_async_remove_handler((int)(intptr_t)fd, 1);
    close((int)(intptr_t)fd);
}

/* UCS_ASYNC_BLOCK() is not in the installed headers, so this adds an event
 * handler of its own and waits until that has run twice. The async thread
 * handles ready descriptors in batches, in any order. The second call is in a
 * later batch than the first, so all that was ready before has been handled. */
void cts_async_drain(cts_entity_t *entity)
{
    _Atomic unsigned calls = 0;
    intptr_t fd            = add_handler(2, &calls, entity->async);

    cts_await_idle(NULL, "await-async-thread",
                   "the async thread to run a handler", calls == 2);
    remove_handler((void *)fd);
}

/* UCX stops the async thread when its last event handler is removed. If a
 * failing connection does that, the thread is freed while uct_ep_create() still
 * uses it. An idle handler keeps it running. */
void cts_async_hold(cts_entity_t *entity)
{
    intptr_t fd = add_handler(0, NULL, NULL);

    cts_entity_defer(entity, remove_handler, (void *)fd);
}
