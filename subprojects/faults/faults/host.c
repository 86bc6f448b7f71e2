/* Faults that show only on a host that is less than perfect. */
#include "fault.h"

#include <errno.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

/* tcp's device address has two bytes before the IP address. */
static int reach_own_subnet(uct_iface_h iface, const uct_device_addr_t *device,
                            const uct_iface_addr_t *address)
{
    char own[64];

    next.iface_get_device_address(iface, (uct_device_addr_t *)own);
    return (memcmp(own, device, 2 + 3) == 0) &&
           next.iface_is_reachable(iface, device, address);
}

FAULT(default_route_is_ignored, .rule = "HOST-03", .on = "tcp",
      .cases = "network/routed/default_routes",
      .about = "Only a peer in the same subnet is called reachable.",
      .hooks.iface_is_reachable = reach_own_subnet);

static ssize_t drop_without_carrier(fault_op_t *op)
{
    struct ifaddrs *all = NULL;
    bool is_lost        = false;

    getifaddrs(&all);
    for (struct ifaddrs *one = all; one != NULL; one = one->ifa_next) {
        is_lost |= (one->ifa_flags & (IFF_UP | IFF_RUNNING)) == IFF_UP;
    }
    freeifaddrs(all);
    return is_lost ? fault_pretend(op) : next.post(op);
}

FAULT(down_link_drops_silently, .rule = "HOST-04", .on = "tcp",
      .cases = "network/link_returns/traffic",
      .about = "While the link is down, operations are accepted and dropped.",
      .hooks.post = drop_without_carrier);

static ucs_status_t open_stays_failed(uct_md_h md, uct_worker_h worker,
                                      const uct_iface_params_t *params,
                                      const uct_iface_config_t *config,
                                      uct_iface_h *iface)
{
    static ucs_status_t first_error;
    ucs_status_t status = next.iface_open(md, worker, params, config, iface);

    first_error = (first_error == UCS_OK) ? status : first_error;
    return first_error;
}

#define FAULT_STAYS_FAILED(_name, ...) \
    FAULT(_name, .about = "Once uct_iface_open has failed, it always does.", \
          .hooks.iface_open = open_stays_failed, __VA_ARGS__)

FAULT_STAYS_FAILED(shortage_is_never_over, .rule = "HOST-05", .on = "posix",
                   .cases = "shortage/runs_short/descriptors");
FAULT_STAYS_FAILED(failed_call_is_never_over, .rule = "HOST-07", .on = "posix",
                   .cases = "syscall/fails");

static ucs_status_t abort_without_memory(uct_component_h component,
                                         const char *name,
                                         const uct_md_config_t *config,
                                         uct_md_h *md)
{
    ucs_status_t status;

    errno  = 0;
    status = next.md_open(component, name, config, md);
    if (errno == ENOMEM) {
        abort();
    }
    return status;
}

FAULT(failed_allocation_is_fatal, .rule = "HOST-08", .on = "self",
      .cases         = "syscall/allocation_fails",
      .about         = "uct_md_open ends the process if an allocation fails.",
      .hooks.md_open = abort_without_memory);

static ucs_status_t need_large_shm(uct_md_h md, uct_worker_h worker,
                                   const uct_iface_params_t *params,
                                   const uct_iface_config_t *config,
                                   uct_iface_h *iface)
{
    struct statvfs shm;

    return ((statvfs("/dev/shm", &shm) == 0) &&
            (shm.f_blocks * shm.f_frsize < (2 << 20))) ?
                   UCS_ERR_NO_MEMORY :
                   next.iface_open(md, worker, params, config, iface);
}

FAULT(offered_but_needs_large_shm, .rule = "HOST-06", .on = "sysv",
      .about = "The transport is offered, but needs 2 MiB of /dev/shm to open.",
      .hooks.iface_open = need_large_shm);

static ssize_t fail_if_interrupted(fault_op_t *op)
{
    return (nanosleep(&(struct timespec){0, 200000}, NULL) == 0) ?
                   next.post(op) :
                   UCS_ERR_IO_ERROR;
}

FAULT(signal_fails_operation, .rule = "HOST-09", .on = "posix",
      .cases      = "disturbance/signals",
      .about      = "An operation sleeps, and fails if a signal wakes it.",
      .hooks.post = fail_if_interrupted);

static pid_t opener;

static ucs_status_t note_opener(uct_md_h md, uct_worker_h worker,
                                const uct_iface_params_t *params,
                                const uct_iface_config_t *config,
                                uct_iface_h *iface)
{
    opener = getpid();
    return next.iface_open(md, worker, params, config, iface);
}

__attribute__((destructor)) static void shut_inherited_sockets(void)
{
    for (int fd = 0; (opener == getppid()) && (opener != 0) && (fd < 256);
         ++fd) {
        int domain = 0;

        getsockopt(fd, SOL_SOCKET, SO_DOMAIN, &domain,
                   &(socklen_t){sizeof(domain)});
        if (domain == AF_INET) {
            shutdown(fd, SHUT_RDWR);
        }
    }
}

FAULT(child_exit_shuts_sockets, .rule = "HOST-10", .on = "tcp",
      .cases            = "disturbance/child/exits",
      .about            = "A child that exits shuts down its parent's sockets.",
      .hooks.iface_open = note_opener);

/* It takes frames of an id, a length of four bytes and the payload. */
typedef struct open_door {
    int fd;
} open_door_t;

static ucs_status_t open_door(uct_md_h md, uct_worker_h worker,
                              const uct_iface_params_t *params,
                              const uct_iface_config_t *config,
                              uct_iface_h *iface)
{
    struct sockaddr_in port = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    ucs_status_t status = next.iface_open(md, worker, params, config, iface);

    if (status == UCS_OK) {
        int fd = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);

        if ((bind(fd, (struct sockaddr *)&port, sizeof(port)) != 0) ||
            (listen(fd, SOMAXCONN) != 0)) {
            abort();
        }
        FAULT_STATE(open_door_t, *iface)->fd = fd;
    }
    return status;
}

static unsigned deliver_from_anyone(uct_iface_h iface)
{
    int fd = accept(FAULT_STATE(open_door_t, iface)->fd, NULL, NULL);
    uint8_t frame[64];

    if (fd >= 0) {
        ssize_t length = recv(fd, frame, sizeof(frame), MSG_DONTWAIT);

        if ((length > 5) && (frame[0] < UCT_AM_ID_MAX) &&
            (frame[1] == length - 5)) {
            next.receive(
                    &(fault_message_t){iface, frame[0], frame + 5, frame[1]});
        }
        close(fd);
    }
    return next.iface_progress(iface);
}

static void close_door(uct_iface_h iface)
{
    close(FAULT_STATE(open_door_t, iface)->fd);
    next.iface_close(iface);
}

FAULT(stranger_reaches_handler, .rule = "HOST-11", .on = "tcp",
      .cases = "disturbance/stranger/junk",
      .about = "A port of the iface delivers a message without any greeting.",
      .hooks = {.iface_open     = open_door,
                .iface_progress = deliver_from_anyone,
                .iface_close    = close_door});

static unsigned abort_if_interrupted(uct_iface_h iface)
{
    unsigned events;

    errno  = 0;
    events = next.iface_progress(iface);
    if (errno == EINTR) {
        abort();
    }
    return events;
}

FAULT(interrupted_call_is_fatal, .rule = "HOST-12", .on = "tcp",
      .cases = "syscall/falls_short*",
      .about = "Progress ends the process if a system call gives EINTR.",
      .hooks.iface_progress = abort_if_interrupted);
