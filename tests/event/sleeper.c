#include "sleeper.h"

#include <sys/epoll.h>
#include <unistd.h>

static CTS_PER_JOB _Atomic unsigned calls;

static void on_event(void *arg, unsigned flags)
{
    cts_check("EVENT-07", "callback-argument", arg == &calls,
              "async_event_cb was given another argument");
    ++calls;
}

void sleeper_prepare(cts_t *t, cts_entity_params_t *params)
{
    params->iface.field_mask |= UCT_IFACE_PARAM_FIELD_ASYNC_EVENT_CB |
                                UCT_IFACE_PARAM_FIELD_ASYNC_EVENT_ARG;
    params->iface.async_event_cb  = on_event;
    params->iface.async_event_arg = (void *)&calls;
}

unsigned sleeper_events(const cts_entity_t *entity)
{
    uint64_t flags = entity->attr.cap.event_flags;

    return ((flags & UCT_IFACE_FLAG_EVENT_SEND_COMP) ? UCT_EVENT_SEND_COMP :
                                                       0) |
           ((flags & UCT_IFACE_FLAG_EVENT_RECV) ? UCT_EVENT_RECV : 0) |
           ((flags & UCT_IFACE_FLAG_EVENT_RECV_SIG) ? UCT_EVENT_RECV_SIG : 0);
}

sleeper_t sleeper_open(cts_entity_t *entity, unsigned events)
{
    uint64_t flags    = entity->attr.cap.event_flags;
    sleeper_t sleeper = {entity, events, -1};
    int fd            = -1;

    if (!(flags & UCT_IFACE_FLAG_EVENT_FD)) {
        cts_check("EVENT-01", "no-event-method",
                  flags & UCT_IFACE_FLAG_EVENT_ASYNC_CB,
                  "the iface reports events, but neither EVENT_FD nor "
                  "EVENT_ASYNC_CB");
        return sleeper;
    }

    sleeper.epoll = epoll_create1(EPOLL_CLOEXEC);
    if (sleeper.epoll < 0) {
        cts_broken("cannot create an epoll set: %m");
    }
    cts_check_ok("EVENT-01", uct_iface_event_fd_get(entity->iface, &fd));
    cts_check("EVENT-01", "fd-unpollable",
              epoll_ctl(sleeper.epoll, EPOLL_CTL_ADD, fd,
                        &(struct epoll_event){.events = EPOLLIN}) == 0,
              "descriptor %d cannot be polled: %m", fd);
    return sleeper;
}

void sleeper_close(sleeper_t *sleeper)
{
    if (sleeper->epoll >= 0) {
        close(sleeper->epoll);
    }
}

bool sleeper_arm(sleeper_t *sleeper)
{
    ucs_status_t status;

    sleeper->calls_seen = calls;
    status = uct_iface_event_arm(sleeper->entity->iface, sleeper->events);
    cts_check("EVENT-02", "wrong-status",
              (status == UCS_OK) || (status == UCS_ERR_BUSY),
              "uct_iface_event_arm for the events %#x gave %s", sleeper->events,
              cts_status_fact(status));
    return status == UCS_OK;
}

bool sleeper_is_woken(const sleeper_t *sleeper, int milliseconds)
{
    double end = cts_now() + (milliseconds * 1e-3);
    struct epoll_event event;

    if (sleeper->epoll >= 0) {
        return epoll_wait(sleeper->epoll, &event, 1, milliseconds) > 0;
    }
    cts_await_idle(NULL, "await-clock", "the clock",
                   (calls != sleeper->calls_seen) || (cts_now() >= end));
    return calls != sleeper->calls_seen;
}

void sleeper_await(const sleeper_t *sleeper)
{
    if (sleeper->epoll >= 0) {
        cts_await_idle(NULL, "await-fd",
                       "the armed descriptor to become readable",
                       sleeper_is_woken(sleeper, 1));
    } else {
        cts_await_idle("EVENT-07", "await-event-cb", "async_event_cb",
                       calls != sleeper->calls_seen);
    }
}

void sleeper_settle(sleeper_t *sleeper)
{
    cts_await("EVENT-02", "await-armed", "an idle iface to be armed and quiet",
              sleeper_arm(sleeper) && !sleeper_is_woken(sleeper, 0));
}

void sleeper_turn(sleeper_t *sleeper, cts_wait_t *wait)
{
    if (sleeper_arm(sleeper)) {
        sleeper_await(sleeper);
    }
    if (cts_progress() == 0) {
        cts_wait_step(wait);
    } else {
        wait->idle_steps = 0;
    }
}
