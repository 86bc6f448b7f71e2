/*
 * Gives a transport with an event descriptor the other kinds of wake-up: it
 * calls async_event_cb from a thread instead, and has EVENT_RECV_SIG.
 */
#include "fault.h"

#include <pthread.h>
#include <sys/epoll.h>
#include <unistd.h>

typedef struct watcher {
    const uct_iface_params_t *params;
    pthread_t thread;
    int epoll;
    int fd;
    bool running;
} watcher_t;

static bool is_emulated(uct_iface_h iface)
{
    return fault_iface(iface)->attr.cap.event_flags & UCT_IFACE_FLAG_EVENT_FD;
}

static ucs_status_t query(uct_iface_h iface, uct_iface_attr_t *attr)
{
    ucs_status_t status = next.iface_query(iface, attr);

    if (is_emulated(iface)) {
        attr->cap.event_flags &= ~UCT_IFACE_FLAG_EVENT_FD;
        attr->cap.event_flags |=
                UCT_IFACE_FLAG_EVENT_ASYNC_CB | UCT_IFACE_FLAG_EVENT_RECV_SIG;
    }
    return status;
}

static void *watch(void *arg)
{
    const watcher_t *watcher = arg;
    struct epoll_event event;

    for (;;) {
        if (epoll_wait(watcher->epoll, &event, 1, -1) > 0) {
            watcher->params->async_event_cb(watcher->params->async_event_arg,
                                            0);
        }
    }
    return NULL;
}

static ucs_status_t arm(uct_iface_h iface, unsigned events)
{
    struct epoll_event once = {.events = EPOLLIN | EPOLLONESHOT};
    watcher_t *watcher      = FAULT_STATE(watcher_t, iface);
    ucs_status_t status;

    /* Keeping quiet about other messages is only a best effort. */
    if (is_emulated(iface) && (events & UCT_EVENT_RECV_SIG)) {
        events = (events & ~UCT_EVENT_RECV_SIG) | UCT_EVENT_RECV;
    }
    status          = next.iface_event_arm(iface, events);
    watcher->params = &fault_iface(iface)->params;
    if ((status != UCS_OK) || !is_emulated(iface) ||
        (watcher->params->async_event_cb == NULL)) {
        return status;
    }
    if (watcher->running) {
        epoll_ctl(watcher->epoll, EPOLL_CTL_MOD, watcher->fd, &once);
        return UCS_OK;
    }

    next.iface_event_fd_get(iface, &watcher->fd);
    watcher->epoll = epoll_create1(EPOLL_CLOEXEC);
    watcher->running =
            (epoll_ctl(watcher->epoll, EPOLL_CTL_ADD, watcher->fd, &once) ==
             0) &&
            (pthread_create(&watcher->thread, NULL, watch, watcher) == 0);
    return watcher->running ? UCS_OK : UCS_ERR_IO_ERROR;
}

static void close_iface(uct_iface_h iface)
{
    watcher_t *watcher = FAULT_STATE(watcher_t, iface);

    if (watcher->running) {
        pthread_cancel(watcher->thread);
        pthread_join(watcher->thread, NULL);
        close(watcher->epoll);
    }
    next.iface_close(iface);
}

FAULT_FEATURE(event_callback, .on = "posix", .cases = "event/*",
              .depth = FAULT_DEPTH_DEVICE,
              .about = "EVENT_ASYNC_CB replaces EVENT_FD, and the iface gains "
                       "EVENT_RECV_SIG.",
              .hooks = {.iface_query     = query,
                        .iface_event_arm = arm,
                        .iface_close     = close_iface});
