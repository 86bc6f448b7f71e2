/* Faults of wake-up. */
#include "fault.h"

#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

static ucs_status_t hide_mechanism(uct_iface_h iface, uct_iface_attr_t *attr)
{
    ucs_status_t status = next.iface_query(iface, attr);

    attr->cap.event_flags &= ~UCT_IFACE_FLAG_EVENT_ASYNC_CB;
    return status;
}

FAULT(events_without_mechanism, .rule = "EVENT-01", .on = "cma",
      .about = "The iface reports events, but no way to learn of them.",
      .hooks.iface_query = hide_mechanism);

static ucs_status_t duplicate_fd(uct_iface_h iface, int *fd)
{
    ucs_status_t status = next.iface_event_fd_get(iface, fd);

    *fd = dup(*fd);
    return status;
}

FAULT(event_descriptor_changes, .rule = "EVENT-01", .on = "posix",
      .about                    = "Each call gives a new descriptor.",
      .hooks.iface_event_fd_get = duplicate_fd);

static ucs_status_t often_busy(uct_iface_h iface, unsigned events)
{
    return FAULT_EVERY(3) ? UCS_ERR_BUSY : next.iface_event_arm(iface, events);
}

FAULT(idle_iface_is_often_busy, .rule = "EVENT-02", .on = "tcp",
      .about                 = "Every third arming gives BUSY without cause.",
      .hooks.iface_event_arm = often_busy);

static ucs_status_t always_readable(uct_iface_h iface, int *fd)
{
    int *own = FAULT_STATE(int, iface);

    *fd = *own = *own ?: eventfd(1, EFD_CLOEXEC);
    return UCS_OK;
}

static void close_own(uct_iface_h iface)
{
    if (*FAULT_STATE(int, iface) != 0) {
        close(*FAULT_STATE(int, iface));
    }
    next.iface_close(iface);
}

FAULT(event_descriptor_stays_readable, .rule = "EVENT-02", .on = "posix",
      .about = "The descriptor is always readable.",
      .hooks = {.iface_event_fd_get = always_readable,
                .iface_close        = close_own});

static ucs_status_t arm_once(uct_iface_h iface, unsigned events)
{
    bool *armed = FAULT_STATE(bool, iface);
    ucs_status_t status;
    char signal;
    int fd;

    if (*armed) {
        next.iface_event_fd_get(iface, &fd);
        return (recv(fd, &signal, 1, MSG_DONTWAIT) > 0) ? UCS_ERR_BUSY : UCS_OK;
    }
    status = next.iface_event_arm(iface, events);
    *armed = status == UCS_OK;
    return status;
}

FAULT(only_first_arming_works, .rule = "EVENT-03", .on = "sysv",
      .about = "Arming again clears the descriptor and asks for no wake-up.",
      .hooks.iface_event_arm = arm_once);

static ucs_status_t arm_one_type(uct_iface_h iface, unsigned events)
{
    return (events == (UCT_EVENT_RECV | UCT_EVENT_SEND_COMP)) ?
                   arm_once(iface, events) :
                   next.iface_event_arm(iface, events);
}

FAULT(arming_for_both_events_works_once, .rule = "EVENT-03", .on = "posix",
      .cases = "event/wake_up/*",
      .about = "Only the first arming for sends and receives together works.",
      .hooks.iface_event_arm = arm_one_type);

static ucs_status_t never_busy(uct_iface_h iface, unsigned events)
{
    next.iface_event_arm(iface, events);
    return UCS_OK;
}

FAULT(arming_overlooks_unread_message, .rule = "EVENT-04", .on = "posix",
      .about                 = "Arming gives OK in place of BUSY.",
      .hooks.iface_event_arm = never_busy);

static ucs_status_t ignore_signals(uct_iface_h iface, unsigned events)
{
    return next.iface_event_arm(iface, events & ~UCT_EVENT_RECV_SIG);
}

FAULT(signaled_message_wakes_nobody, .rule = "EVENT-05", .on = "posix",
      .needs                 = "event_callback",
      .about                 = "Arming for EVENT_RECV_SIG does nothing.",
      .hooks.iface_event_arm = ignore_signals);

static ssize_t refuse_signaled(fault_op_t *op)
{
    return (op->flags & UCT_SEND_FLAG_SIGNALED) ? UCS_ERR_UNSUPPORTED :
                                                  next.post(op);
}

FAULT(signaled_message_is_refused, .rule = "EVENT-05", .on = "tcp",
      .about      = "The flag SIGNALED is refused where it must be ignored.",
      .hooks.post = refuse_signaled);

static ucs_status_t ignore_sends(uct_iface_h iface, unsigned events)
{
    return next.iface_event_arm(iface, events & ~UCT_EVENT_SEND_COMP);
}

FAULT(sender_sleeps_on_pending_requests, .rule = "EVENT-06", .on = "posix",
      .about = "Arming overlooks requests that only progress will run.",
      .hooks.iface_event_arm = ignore_sends);
FAULT(sender_sleeps_on_queued_copies, .rule = "EVENT-06", .on = "cma",
      .about = "Arming overlooks copies that only progress will make.",
      .hooks.iface_event_arm = ignore_sends);

static ucs_status_t lose_event_argument(uct_md_h md, uct_worker_h worker,
                                        const uct_iface_params_t *params,
                                        const uct_iface_config_t *config,
                                        uct_iface_h *iface)
{
    uct_iface_params_t passed = *params;

    passed.field_mask &= ~UCT_IFACE_PARAM_FIELD_ASYNC_EVENT_ARG;
    return next.iface_open(md, worker, &passed, config, iface);
}

FAULT(event_callback_loses_argument, .rule = "EVENT-07", .on = "posix",
      .needs = "event_callback", .about = "async_event_cb is given NULL.",
      .hooks.iface_open = lose_event_argument);

static ucs_status_t quiet_descriptor(uct_iface_h iface, int *fd)
{
    int *own = FAULT_STATE(int, iface);

    *fd = *own = *own ?: eventfd(0, EFD_CLOEXEC);
    return UCS_OK;
}

FAULT(sleeping_target_ignores_peers, .rule = "EVENT-08", .on = "tcp",
      .about = "A new connection does not wake its target.",
      .hooks = {.iface_event_fd_get = quiet_descriptor,
                .iface_close        = close_own});
