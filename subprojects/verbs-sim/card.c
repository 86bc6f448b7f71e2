/* What a card does by itself: it works off the queues, and raises events. */
#include "sim.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define TICK_MICROSECONDS 200

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t news  = PTHREAD_COND_INITIALIZER;

/* Held while the thread starts or stops. */
static pthread_mutex_t life = PTHREAD_MUTEX_INITIALIZER;
static pthread_t thread;
static unsigned contexts;
static int bell = -1; /* The socket that signals completion channels */

void sim_lock(void)
{
    pthread_mutex_lock(&lock);
}

void sim_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

double sim_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (1e-9 * (double)now.tv_nsec);
}

static void after_fork(void)
{
    sim_pid  = getpid();
    contexts = 0;
    pthread_mutex_init(&lock, NULL);
    pthread_mutex_init(&life, NULL);
    pthread_cond_init(&news, NULL);
    sim_forget_parent();
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(sim_lock, sim_unlock, after_fork);
}

/* A thread that polls does this work too, so a slow tick is enough. */
static void *work(void *unused)
{
    sim_lock();
    while (contexts > 0) {
        if (!sim_advance()) {
            pthread_cond_wait(&news, &lock);
        }
        sim_unlock();
        usleep(TICK_MICROSECONDS);
        sim_lock();
    }
    sim_unlock();
    return NULL;
}

void sim_card_wake(void)
{
    pthread_cond_broadcast(&news);
}

static int start_thread(void)
{
    sigset_t all, former;
    int error;

    sim_leave_if_foreign();
    bell = socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (bell < 0) {
        return errno;
    }
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    error = pthread_create(&thread, NULL, work, NULL);
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    if (error != 0) {
        close(bell);
    }
    return error;
}

int sim_card_start(void)
{
    int error;

    pthread_mutex_lock(&life);
    sim_lock();
    error = (contexts == 0) ? start_thread() : 0;
    contexts += error == 0;
    sim_unlock();
    pthread_mutex_unlock(&life);
    return error;
}

void sim_card_stop(void)
{
    bool is_last;

    pthread_mutex_lock(&life);
    sim_lock();
    is_last = contexts == 1;
    contexts -= contexts > 0;
    sim_card_wake();
    sim_unlock();
    if (is_last) {
        pthread_join(thread, NULL);
        close(bell);
    }
    pthread_mutex_unlock(&life);
}

/* An abstract name, in which the founder tells one fabric from another. */
static struct sockaddr_un name_of(uint32_t channel)
{
    struct sockaddr_un name = {AF_UNIX};

    snprintf(name.sun_path + 1, sizeof(name.sun_path) - 1, "verbs-sim %d %u",
             sim_fabric->founder, channel);
    return name;
}

int sim_channel_open(uint32_t channel)
{
    struct sockaddr_un name = name_of(channel);
    int fd                  = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);

    if ((fd >= 0) && (bind(fd, (struct sockaddr *)&name, sizeof(name)) != 0)) {
        close(fd);
        return -1;
    }
    return fd;
}

void sim_card_signal(uint32_t channel, uint32_t cq)
{
    struct sockaddr_un name = name_of(channel);

    sendto(bell, &cq, sizeof(cq), 0, (struct sockaddr *)&name, sizeof(name));
}

void sim_raise(sim_qp_t *qp, enum ibv_event_type type)
{
    struct ibv_context *context = qp->ex.qp_base.context;

    if (!qp->has_event) {
        qp->has_event = true;
        qp->event     = type;
        TAILQ_INSERT_TAIL(&sim_context_of(context)->events, qp, event_link);
        eventfd_write(context->async_fd, 1);
    }
}

static void unlist_event(sim_qp_t *qp)
{
    if (qp->has_event) {
        qp->has_event = false;
        TAILQ_REMOVE(&sim_context_of(qp->ex.qp_base.context)->events, qp,
                     event_link);
    }
}

int ibv_get_async_event(struct ibv_context *context,
                        struct ibv_async_event *event)
{
    sim_context_t *own = sim_context_of(context);
    sim_qp_t *first    = NULL;
    eventfd_t count;

    /* The event of a destroyed queue pair leaves its count behind. */
    while ((first == NULL) && (eventfd_read(context->async_fd, &count) == 0)) {
        sim_lock();
        first = TAILQ_FIRST(&own->events);
        if (first != NULL) {
            unlist_event(first);
            *event = (struct ibv_async_event){.element.qp = &first->ex.qp_base,
                                              .event_type = first->event};
            ++first->events;
        }
        sim_unlock();
    }
    return (first == NULL) ? -1 : 0;
}

void ibv_ack_async_event(struct ibv_async_event *event)
{
    sim_lock();
    --((sim_qp_t *)event->element.qp)->events;
    sim_card_wake();
    sim_unlock();
}

void sim_drop_events(sim_qp_t *qp)
{
    unlist_event(qp);
    while (qp->events > 0) {
        pthread_cond_wait(&news, &lock);
    }
}
