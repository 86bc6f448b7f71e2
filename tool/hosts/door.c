#include "hosts/door.h"

#include "hosts/pool.h"

#include <errno.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

/* Callers that have not knocked yet; more wait in the kernel's queue. */
#define CALLERS_MAX   256
#define KNOCK_SECONDS 10.0
#define TICK_MS       100

/* Some 30 s in all; a firewall that drops would otherwise take two minutes. */
#define SYN_RETRIES 4

static void set_option(int fd, int level, int name, int value)
{
    setsockopt(fd, level, name, &value, sizeof(value));
}

static void make_secret(char text[CTS_SECRET_SIZE])
{
    uint64_t bits[2];

    if (getrandom(bits, sizeof(bits), 0) != sizeof(bits)) {
        cts_die("cannot draw the job's secret: %m");
    }
    snprintf(text, CTS_SECRET_SIZE, "%016jx%016jx", (uintmax_t)bits[0],
             (uintmax_t)bits[1]);
}

/* For free(); NULL if there is none. */
static char *list_addresses(const char *interface)
{
    struct ifaddrs *all = NULL;
    char *list          = NULL, text[NI_MAXHOST];

    getifaddrs(&all);
    for (const struct ifaddrs *i = all; i != NULL; i = i->ifa_next) {
        bool wanted = (interface != NULL) ?
                              (strcmp(i->ifa_name, interface) == 0) :
                              !(i->ifa_flags & IFF_LOOPBACK);

        /* A link-local address ends in a scope that only this host knows. */
        if (wanted && (i->ifa_flags & IFF_UP) && (i->ifa_addr != NULL) &&
            (getnameinfo(i->ifa_addr, sizeof(struct sockaddr_in6), text,
                         sizeof(text), NULL, 0, NI_NUMERICHOST) == 0) &&
            (strchr(text, '%') == NULL)) {
            cts_add_word(&list, " ", text);
        }
    }
    freeifaddrs(all);
    if ((list == NULL) && (interface != NULL)) {
        cts_die("--control-device %s is not an interface that is up and has an "
                "IP address",
                interface);
    }
    return list;
}

static void set_addresses(cts_door_t *door, char *list)
{
    CTS_COPY(door->addresses, (list != NULL) ? list : "");
    free(list);
}

void cts_door_drop_own_addresses(cts_door_t *door)
{
    char *own = list_addresses(NULL), *foreign = NULL;

    CTS_FOR_WORDS (address, door->addresses) {
        if (!cts_has_word(own, address)) {
            cts_add_word(&foreign, " ", address);
        }
    }
    set_addresses(door, foreign);
    free(own);
}

void cts_door_open(cts_door_t *door, const char *interface)
{
    const int type = SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC;
    struct sockaddr_storage bound;
    socklen_t size = sizeof(bound);

    set_addresses(door, list_addresses(interface));
    make_secret(door->token);
    make_secret(door->secret);

    door->listener = socket(AF_INET6, type, 0);
    if (door->listener >= 0) {
        set_option(door->listener, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    } else {
        door->listener = socket(AF_INET, type, 0);
    }
    /* Without a bind, it takes a free port on all addresses. */
    if ((door->listener < 0) || (listen(door->listener, SOMAXCONN) != 0) ||
        (getsockname(door->listener, (struct sockaddr *)&bound, &size) != 0)) {
        cts_die("cannot listen for the other agents: %m");
    }
    getnameinfo((struct sockaddr *)&bound, size, NULL, 0, door->port,
                sizeof(door->port), NI_NUMERICSERV);
}

/* Its time does not tell how much of the guess was right. */
static bool is_secret(const char *secret, const char *guess)
{
    unsigned difference = 0;

    for (size_t i = 0; i < CTS_SECRET_SIZE; ++i) {
        difference |= (unsigned char)(secret[i] ^ guess[i]);
    }
    return difference == 0;
}

/* Has poll() wait for a whole message of this size, and sends without delay. */
static void expect_bytes(int fd, size_t size)
{
    set_option(fd, SOL_SOCKET, SO_RCVLOWAT, (int)size);
    set_option(fd, IPPROTO_TCP, TCP_NODELAY, 1);
}

static bool let_in(const cts_door_t *door, int fd, int *fds, unsigned hosts)
{
    cts_knock_t knock;

    if ((recv(fd, &knock, sizeof(knock), MSG_DONTWAIT) != sizeof(knock)) ||
        !is_secret(door->secret, knock.secret) || (knock.host == 0) ||
        (knock.host >= hosts) || (fds[knock.host] >= 0)) {
        close(fd);
        return false;
    }
    expect_bytes(fd, 1);
    fds[knock.host] = fd;
    return true;
}

static int greet(const cts_door_t *door)
{
    int fd = accept4(door->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);

    if (fd >= 0) {
        expect_bytes(fd, sizeof(cts_knock_t));
        send(fd, door->token, sizeof(door->token), MSG_NOSIGNAL);
    }
    return fd;
}

void cts_door_admit(cts_door_t *door, int *fds, unsigned hosts, double seconds)
{
    struct pollfd callers[CALLERS_MAX + 1];
    double expiry[CALLERS_MAX], deadline = cts_now() + seconds;
    unsigned missing = hosts - 1, count = 0;
    int fd;

    for (unsigned host = 0; host < hosts; ++host) {
        fds[host] = -1;
    }
    while ((missing > 0) && (cts_now() < deadline) &&
           (cts_pool_interrupted() == 0)) {
        while ((count < CALLERS_MAX) && ((fd = greet(door)) >= 0)) {
            expiry[count]    = cts_now() + KNOCK_SECONDS;
            callers[count++] = (struct pollfd){fd, POLLIN, 0};
        }
        callers[count] = (struct pollfd){door->listener, POLLIN, 0};
        poll(callers, count + (count < CALLERS_MAX), TICK_MS);

        for (unsigned i = count; i-- > 0;) {
            if ((callers[i].revents != 0) || (cts_now() > expiry[i])) {
                missing -= let_in(door, callers[i].fd, fds, hosts);
                callers[i] = callers[--count];
                expiry[i]  = expiry[count];
            }
        }
    }
    while (count > 0) {
        close(callers[--count].fd);
    }
    close(door->listener);
}

static int start_call(const char *address, const char *port)
{
    struct addrinfo hints = {.ai_flags    = AI_NUMERICHOST | AI_NUMERICSERV,
                             .ai_socktype = SOCK_STREAM},
                    *found;
    int fd;

    if (getaddrinfo(address, port, &hints, &found) != 0) {
        return -1;
    }
    fd = socket(found->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC,
                0);
    if (fd >= 0) {
        expect_bytes(fd, CTS_SECRET_SIZE);
        set_option(fd, IPPROTO_TCP, TCP_SYNCNT, SYN_RETRIES);
        if ((connect(fd, found->ai_addr, found->ai_addrlen) != 0) &&
            (errno != EINPROGRESS)) {
            close(fd);
            fd = -1;
        }
    }
    freeaddrinfo(found);
    return fd;
}

static bool answer_greeting(const cts_door_t *door, int fd, unsigned host)
{
    char token[CTS_SECRET_SIZE];
    cts_knock_t knock;

    memset(&knock, 0, sizeof(knock));
    memcpy(knock.secret, door->secret, sizeof(knock.secret));
    knock.host = host;
    errno      = EPROTO;
    return (recv(fd, token, sizeof(token), MSG_DONTWAIT) == sizeof(token)) &&
           is_secret(door->token, token) &&
           (send(fd, &knock, sizeof(knock), MSG_NOSIGNAL) == sizeof(knock));
}

int cts_door_enter(const cts_door_t *door, unsigned host, double seconds)
{
    double deadline      = cts_now() + seconds;
    struct pollfd *calls = NULL;
    size_t count         = 0;
    int chosen = -1, error = ENETUNREACH;

    CTS_FOR_WORDS (address, door->addresses) {
        int fd = start_call(address, door->port);

        if (fd >= 0) {
            *CTS_APPEND(calls, count) = (struct pollfd){fd, POLLIN, 0};
        }
    }
    while ((chosen < 0) && (count > 0) && (cts_now() < deadline) &&
           (cts_pool_interrupted() == 0)) {
        poll(calls, count, TICK_MS);
        error = ETIMEDOUT;
        for (size_t i = count; (i-- > 0) && (chosen < 0);) {
            if (calls[i].revents == 0) {
                continue;
            }
            if (answer_greeting(door, calls[i].fd, host)) {
                chosen = calls[i].fd;
                expect_bytes(chosen, 1);
            } else {
                error = errno;
                close(calls[i].fd);
            }
            calls[i] = calls[--count];
        }
    }
    while (count > 0) {
        close(calls[--count].fd);
    }
    free(calls);
    errno = error;
    return chosen;
}
