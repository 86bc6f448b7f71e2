/* The settings of tcp that become options of its sockets. */
#include <uct-cts/pair.h>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/select.h>
#include <ucs/config/parser.h>

/* The kernel reports twice the size of a buffer that was asked for. */
static const struct {
    const char *param, *key, *value;
    int level, option, expected;
} settings[] = {
        {"no_delay", "NODELAY", "y", IPPROTO_TCP, TCP_NODELAY, 1},
        {"delay", "NODELAY", "n", IPPROTO_TCP, TCP_NODELAY, 0},
        {"send_buffer", "SNDBUF", "50000", SOL_SOCKET, SO_SNDBUF, 100000},
        {"receive_buffer", "RCVBUF", "50000", SOL_SOCKET, SO_RCVBUF, 100000},
        {"syn_count", "SYN_CNT", "3", IPPROTO_TCP, TCP_SYNCNT, 3},
        {"user_timeout", "USER_TIMEOUT", "77.0005s", IPPROTO_TCP,
         TCP_USER_TIMEOUT, 77000},
        {"keepalive", "KEEPIDLE", "77.5s", SOL_SOCKET, SO_KEEPALIVE, 1},
        {"no_keepalive", "KEEPIDLE", "inf", SOL_SOCKET, SO_KEEPALIVE, 0},
        {"idle_time", "KEEPIDLE", "77.4s", IPPROTO_TCP, TCP_KEEPIDLE, 77},
        {"iface_parameter", "KEEPIDLE", "auto", IPPROTO_TCP, TCP_KEEPIDLE, 33},
        {"interval", "KEEPINTVL", "7.4s", IPPROTO_TCP, TCP_KEEPINTVL, 7},
        {"probes", "KEEPCNT", "7", IPPROTO_TCP, TCP_KEEPCNT, 7}};

static bool is_connected(int fd)
{
    struct sockaddr_storage peer = {0};

    return (getpeername(fd, (struct sockaddr *)&peer,
                        &(socklen_t){sizeof(peer)}) == 0) &&
           ((peer.ss_family == AF_INET) || (peer.ss_family == AF_INET6));
}

/* The parameter counts only with KEEPIDLE=auto. */
static cts_entity_t *open_with(cts_t *t, const char *key, const char *value)
{
    ucs_time_t ticks;

    ucs_config_sscanf_time_units("33.4s", &ticks, NULL);
    return cts_entity_open(
            cts_resource(t),
            &(cts_entity_params_t){
                    .config = CTS_SETTINGS({key, value, CTS_MISSING_SKIPS}),
                    .iface  = {.field_mask =
                                       UCT_IFACE_PARAM_FIELD_KEEPALIVE_INTERVAL,
                               .keepalive_interval = ticks}});
}

static void socket_options(cts_t *t)
{
    __typeof__(&settings[0]) setting = settings;
    bool was_connected[FD_SETSIZE];
    unsigned sockets = 0;
    cts_pair_t pair;

    while (!cts_param_is(t, setting->param)) {
        ++setting;
    }
    for (int fd = 0; fd < FD_SETSIZE; ++fd) {
        was_connected[fd] = is_connected(fd);
    }
    pair = cts_pair_open(t, open_with(t, setting->key, setting->value));
    cts_ping(&pair, 0);
    for (int fd = 0; pair.sends && (fd < FD_SETSIZE); ++fd) {
        int found = -1;

        if (!was_connected[fd] && is_connected(fd)) {
            ++sockets;
            getsockopt(fd, setting->level, setting->option, &found,
                       &(socklen_t){sizeof(found)});
            cts_check(NULL, "setting-ignored", found == setting->expected,
                      "with %s=%s the socket's option is %d, not %d",
                      cts_fact("key", "%s", setting->key), setting->value,
                      found, setting->expected);
        }
    }
    cts_check(NULL, "no-socket", !pair.sends || (sockets > 0),
              "the connection has no socket");
}

CTS_CASE(
        socket_options,
        .about = "A setting for the sockets reaches that of a new connection.",
        .rules = "CFG-12", .area = "config", .transports = "tcp",
        .params =
                "no_delay delay send_buffer receive_buffer syn_count "
                "user_timeout keepalive no_keepalive idle_time interval probes "
                "iface_parameter",
        .setup = CTS_SETUP_NOTHING);
