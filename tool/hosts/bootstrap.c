#include "hosts/bootstrap.h"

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

/* Connections that have not authenticated yet; more wait in the kernel's
 * queue. */
#define PENDING_MAX  256
#define AUTH_SECONDS 10.0
#define TICK_MS      100

/* About 30 s in all. With the default, a firewall that drops packets would cost
 * two minutes. */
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

static void set_addresses(cts_bootstrap_t *bootstrap, char *list)
{
    CTS_COPY(bootstrap->addresses, (list != NULL) ? list : "");
    free(list);
}

void cts_bootstrap_drop_own_addresses(cts_bootstrap_t *bootstrap)
{
    char *own = list_addresses(NULL), *foreign = NULL;

    CTS_FOR_WORDS (address, bootstrap->addresses) {
        if (!cts_has_word(own, address)) {
            cts_add_word(&foreign, " ", address);
        }
    }
    set_addresses(bootstrap, foreign);
    free(own);
}

void cts_bootstrap_listen(cts_bootstrap_t *bootstrap, const char *interface)
{
    const int type = SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC;
    struct sockaddr_storage bound;
    socklen_t size = sizeof(bound);

    set_addresses(bootstrap, list_addresses(interface));
    make_secret(bootstrap->token);
    make_secret(bootstrap->secret);

    bootstrap->listener = socket(AF_INET6, type, 0);
    if (bootstrap->listener >= 0) {
        set_option(bootstrap->listener, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    } else {
        bootstrap->listener = socket(AF_INET, type, 0);
    }
    /* Without a bind, it takes a free port on all addresses. */
    if ((bootstrap->listener < 0) ||
        (listen(bootstrap->listener, SOMAXCONN) != 0) ||
        (getsockname(bootstrap->listener, (struct sockaddr *)&bound, &size) !=
         0)) {
        cts_die("cannot listen for the other agents: %m");
    }
    getnameinfo((struct sockaddr *)&bound, size, NULL, 0, bootstrap->port,
                sizeof(bootstrap->port), NI_NUMERICSERV);
}

/* Compares in constant time, so that timing does not reveal the secret. */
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

static bool authenticate(const cts_bootstrap_t *bootstrap, int fd, int *fds,
                         unsigned hosts)
{
    cts_auth_t auth;

    if ((recv(fd, &auth, sizeof(auth), MSG_DONTWAIT) != sizeof(auth)) ||
        !is_secret(bootstrap->secret, auth.secret) || (auth.host == 0) ||
        (auth.host >= hosts) || (fds[auth.host] >= 0)) {
        close(fd);
        return false;
    }
    expect_bytes(fd, 1);
    fds[auth.host] = fd;
    return true;
}

static int accept_one(const cts_bootstrap_t *bootstrap)
{
    int fd = accept4(bootstrap->listener, NULL, NULL,
                     SOCK_NONBLOCK | SOCK_CLOEXEC);

    if (fd >= 0) {
        expect_bytes(fd, sizeof(cts_auth_t));
        send(fd, bootstrap->token, sizeof(bootstrap->token), MSG_NOSIGNAL);
    }
    return fd;
}

void cts_bootstrap_accept(cts_bootstrap_t *bootstrap, int *fds, unsigned hosts,
                          double seconds)
{
    struct pollfd pending[PENDING_MAX + 1];
    double expiry[PENDING_MAX], deadline = cts_now() + seconds;
    unsigned missing = hosts - 1, count = 0;
    int fd;

    for (unsigned host = 0; host < hosts; ++host) {
        fds[host] = -1;
    }
    while ((missing > 0) && (cts_now() < deadline) &&
           (cts_pool_interrupted() == 0)) {
        while ((count < PENDING_MAX) && ((fd = accept_one(bootstrap)) >= 0)) {
            expiry[count]    = cts_now() + AUTH_SECONDS;
            pending[count++] = (struct pollfd){fd, POLLIN, 0};
        }
        pending[count] = (struct pollfd){bootstrap->listener, POLLIN, 0};
        poll(pending, count + (count < PENDING_MAX), TICK_MS);

        for (unsigned i = count; i-- > 0;) {
            if ((pending[i].revents != 0) || (cts_now() > expiry[i])) {
                missing -= authenticate(bootstrap, pending[i].fd, fds, hosts);
                pending[i] = pending[--count];
                expiry[i]  = expiry[count];
            }
        }
    }
    while (count > 0) {
        close(pending[--count].fd);
    }
    close(bootstrap->listener);
}

static int start_connect(const char *address, const char *port)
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

static bool send_auth(const cts_bootstrap_t *bootstrap, int fd, unsigned host)
{
    char token[CTS_SECRET_SIZE];
    cts_auth_t auth;

    memset(&auth, 0, sizeof(auth));
    memcpy(auth.secret, bootstrap->secret, sizeof(auth.secret));
    auth.host = host;
    errno     = EPROTO;
    return (recv(fd, token, sizeof(token), MSG_DONTWAIT) == sizeof(token)) &&
           is_secret(bootstrap->token, token) &&
           (send(fd, &auth, sizeof(auth), MSG_NOSIGNAL) == sizeof(auth));
}

int cts_bootstrap_connect(const cts_bootstrap_t *bootstrap, unsigned host,
                          double seconds)
{
    double deadline         = cts_now() + seconds;
    struct pollfd *attempts = NULL;
    size_t count            = 0;
    int chosen = -1, error = ENETUNREACH;

    CTS_FOR_WORDS (address, bootstrap->addresses) {
        int fd = start_connect(address, bootstrap->port);

        if (fd >= 0) {
            *CTS_APPEND(attempts, count) = (struct pollfd){fd, POLLIN, 0};
        }
    }
    while ((chosen < 0) && (count > 0) && (cts_now() < deadline) &&
           (cts_pool_interrupted() == 0)) {
        poll(attempts, count, TICK_MS);
        error = ETIMEDOUT;
        for (size_t i = count; (i-- > 0) && (chosen < 0);) {
            if (attempts[i].revents == 0) {
                continue;
            }
            if (send_auth(bootstrap, attempts[i].fd, host)) {
                chosen = attempts[i].fd;
                expect_bytes(chosen, 1);
            } else {
                error = errno;
                close(attempts[i].fd);
            }
            attempts[i] = attempts[--count];
        }
    }
    while (count > 0) {
        close(attempts[--count].fd);
    }
    free(attempts);
    errno = error;
    return chosen;
}
