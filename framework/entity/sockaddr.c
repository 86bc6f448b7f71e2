#include "entity/entity.h"

#include <netdb.h>
#include <netinet/in.h>
#include <string.h>
#include <uct-cts/sockaddr.h>

socklen_t cts_sockaddr_size(const struct sockaddr_storage *address)
{
    return (address->ss_family == AF_INET6) ? sizeof(struct sockaddr_in6) :
                                              sizeof(struct sockaddr_in);
}

uint16_t cts_sockaddr_port(const struct sockaddr_storage *address)
{
    return ntohs((address->ss_family == AF_INET6) ?
                         ((const struct sockaddr_in6 *)address)->sin6_port :
                         ((const struct sockaddr_in *)address)->sin_port);
}

void cts_sockaddr_set_port(struct sockaddr_storage *address, uint16_t port)
{
    if (address->ss_family == AF_INET6) {
        ((struct sockaddr_in6 *)address)->sin6_port = htons(port);
    } else {
        ((struct sockaddr_in *)address)->sin_port = htons(port);
    }
}

static void name_host(const struct sockaddr_storage *address, char *name)
{
    if (getnameinfo((const struct sockaddr *)address, sizeof(*address), name,
                    NI_MAXHOST, NULL, 0, NI_NUMERICHOST) != 0) {
        snprintf(name, NI_MAXHOST, "of family %u", address->ss_family);
    }
}

void cts_sockaddr_check(const char *rule, const char *what,
                        const struct sockaddr_storage *found,
                        const struct sockaddr_storage *expected)
{
    char found_host[NI_MAXHOST], expected_host[NI_MAXHOST];
    uint16_t port = cts_sockaddr_port(expected);

    name_host(found, found_host);
    name_host(expected, expected_host);
    cts_check(rule, "wrong-address", strcmp(found_host, expected_host) == 0,
              "%s is %s, expected %s", what, found_host, expected_host);
    cts_check(rule, "no-port", cts_sockaddr_port(found) != 0, "%s has no port",
              what);
    cts_check(rule, "wrong-port",
              (port == 0) || (cts_sockaddr_port(found) == port),
              "%s has port %u, expected %u", what, cts_sockaddr_port(found),
              port);
}
