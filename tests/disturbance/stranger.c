/*
 * Plain sockets connect to each TCP port on which UCX listens in the rank's own
 * process, before the peer connects and before it sends.
 */
#include <uct-cts/intercept.h>
#include <uct-cts/scenario.h>
#include <uct-cts/sockaddr.h>

#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define JUNK_MAX 70000

static CTS_PER_JOB int *strangers;
static CTS_PER_JOB size_t stranger_count;

/* The first bytes that a real peer sends. */
static CTS_PER_JOB struct {
    size_t length;
    uint8_t bytes[256];
} greeting;

static ssize_t overhear(int fd, const void *data, size_t length, int flags)
{
    struct sockaddr_storage own = {0};

    getsockname(fd, (struct sockaddr *)&own, &(socklen_t){sizeof(own)});
    if ((greeting.length == 0) &&
        ((own.ss_family == AF_INET) || (own.ss_family == AF_INET6))) {
        greeting.length = CTS_MIN(length, sizeof(greeting.bytes));
        memcpy(greeting.bytes, data, greeting.length);
    }
    return send(fd, data, length, flags);
}

/* One stranger sends the bytes and hangs up, and another stays. */
static void visit(const struct sockaddr_storage *port, const void *bytes,
                  size_t length)
{
    for (unsigned stays = 0; stays < 2; ++stays) {
        int fd = socket(port->ss_family, SOCK_STREAM, 0);

        if (connect(fd, (struct sockaddr *)port, cts_sockaddr_size(port)) !=
            0) {
            cts_fail(NULL, "port-closed", "the port takes no connection: %m");
        }
        send(fd, bytes, length, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (stays) {
            *CTS_APPEND(strangers, stranger_count) = fd;
        } else {
            close(fd);
        }
        cts_progress();
    }
}

static void send_junk(cts_t *t, const struct sockaddr_storage *port)
{
    static const size_t lengths[] = {1, 8, 17, 100, JUNK_MAX};
    static const char request[]   = "GET / HTTP/1.0\r\n\r\n";
    /* What many protocols would take for an id, a length and 12 bytes. */
    static const uint8_t message[17] = {3, 12};
    static CTS_PER_JOB uint8_t junk[JUNK_MAX];

    for (size_t i = 0; i < CTS_COUNT(lengths); ++i) {
        cts_pattern_fill(junk, lengths[i], cts_mix(cts_seed(t), i), 0);
        visit(port, junk, lengths[i]);
    }
    visit(port, request, strlen(request));
    visit(port, message, sizeof(message));
}

static void disturb(cts_t *t, const struct sockaddr_storage *port)
{
    if (cts_param_is(t, "junk")) {
        send_junk(t, port);
    } else if (cts_param_is(t, "silence")) {
        visit(port, "", 0);
    } else {
        for (size_t quarter = 1; quarter <= 4; ++quarter) {
            visit(port, greeting.bytes, (greeting.length - 1) * quarter / 4);
        }
    }
}

static bool is_listening(int fd, struct sockaddr_storage *port)
{
    int listens = 0;

    getsockopt(fd, SOL_SOCKET, SO_ACCEPTCONN, &listens,
               &(socklen_t){sizeof(listens)});
    return listens &&
           (getsockname(fd, (struct sockaddr *)port,
                        &(socklen_t){sizeof(*port)}) == 0) &&
           ((port->ss_family == AF_INET) || (port->ss_family == AF_INET6));
}

/* The ports that were open before UCX was are the launcher's. */
static void disturb_new_ports(cts_t *t, cts_scenario_step_t step)
{
    static CTS_PER_JOB bool was_open[FD_SETSIZE];
    struct sockaddr_storage port = {0};

    for (int fd = 0; fd < FD_SETSIZE; ++fd) {
        if (step == CTS_SCENARIO_OPEN) {
            was_open[fd] = is_listening(fd, &port);
        } else if (!was_open[fd] && is_listening(fd, &port)) {
            disturb(t, &port);
        }
    }
}

static ucs_status_t reject(void *arg, void *data, size_t length, unsigned flags)
{
    cts_fail(NULL, "stranger-delivered",
             "a handler got %zu bytes that no peer has sent", length);
}

static void send_strangers(cts_t *t, cts_scenario_step_t step,
                           cts_entity_t *entity)
{
    /* The scenario then sets its own handlers. */
    for (uint8_t id = 0;
         (step == CTS_SCENARIO_ALLOCATE) && (entity->iface != NULL) &&
         (cts_op_first(&entity->attr, CTS_EACH_AM_FORM) != CTS_OP_NONE) &&
         (id < UCT_AM_ID_MAX);
         ++id) {
        uct_iface_set_am_handler(entity->iface, id, reject, NULL,
                                 cts_handler_flags(entity));
    }
    if ((step != CTS_SCENARIO_ALLOCATE) && (step != CTS_SCENARIO_CLOSE)) {
        disturb_new_ports(t, step);
    }
    if ((step == CTS_SCENARIO_CONNECT) && cts_is(t, CTS_TARGET) &&
        (stranger_count == 0)) {
        cts_skip("no-port", "listens on no TCP port");
    }
}

static void stranger(cts_t *t)
{
    if (cts_param_is(t, "half_greeting")) {
        cts_intercept((cts_intercept_t[]){{"send", overhear}, {NULL}});
        cts_scenario_run(t, &(cts_scenario_t){0});
        cts_bcast(t, CTS_INITIATOR, &greeting, sizeof(greeting));
        if (greeting.length == 0) {
            cts_skip("no-port", "sends no greeting over TCP");
        }
    }
    cts_scenario_run(t, &(cts_scenario_t){.on_step = send_strangers});
    for (size_t i = 0; i < stranger_count; ++i) {
        close(strangers[i]);
    }
    free(strangers);
}

CTS_CASE_ON_BOTH(stranger,
                 .about = "Strangers at a listening port reach no handler, and "
                          "the peer's traffic works.",
                 .rules = "HOST-11", .params = "junk half_greeting silence",
                 CTS_SCENARIO(CTS_NEEDS_PEER | CTS_ANY_MODE),
                 .needs.also = "scenario");
