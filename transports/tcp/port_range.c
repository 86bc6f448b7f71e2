/* The ports that a tcp iface listens on. */
#include <uct-cts/pair.h>
#include <uct-cts/process.h>

#include <netinet/in.h>
#include <pthread.h>
#include <unistd.h>

#define FIRST_PORT 20000
#define PORT_COUNT 3

static const cts_setting_t ports[] = {{"PORT_RANGE", "20000-20002"}, {0}};

/* A socket on the port, or -1 if something else has it. */
static int take_port(unsigned port)
{
    struct sockaddr_in address = {.sin_family      = AF_INET,
                                  .sin_port        = htons(port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int fd                     = socket(AF_INET, SOCK_STREAM, 0);

    if (bind(fd, (struct sockaddr *)&address, sizeof(address)) != 0) {
        close(fd);
        return -1;
    }
    return fd;
}

CTS_NEED("loopback-device", "needs the loopback device",
         !resource->leaves_host);

static void port_range(cts_t *t)
{
    cts_pair_t pairs[PORT_COUNT];
    ucs_status_t status;

    cts_isolate_network(true);
    for (unsigned i = 0; i < PORT_COUNT; ++i) {
        cts_log_allow();
        pairs[i].entity =
                cts_entity_open(cts_resource(t),
                                &(cts_entity_params_t){.config      = ports,
                                                       .open_status = &status});
        cts_log_forbid();
        cts_check("IFACE-19", "port-not-found", status == UCS_OK,
                  "with %u of %d ports taken, uct_iface_open gave %s", i,
                  PORT_COUNT, cts_status_fact(status));
    }
    for (unsigned i = 0; i < PORT_COUNT; ++i) {
        cts_check("IFACE-19", "outside-range", take_port(FIRST_PORT + i) < 0,
                  "port %u is free, so an iface listens outside the range",
                  FIRST_PORT + i);
        pairs[i] = cts_pair_open(t, pairs[i].entity);
        cts_ping(&pairs[i], i);
    }
}

CTS_CASE(port_range,
         .about = "As many ifaces open as the range has ports, and all within "
                  "it.",
         .rules = "IFACE-19", .area = "iface", .transports = "tcp",
         .setup = CTS_SETUP_NOTHING, .ranks = 1,
         .needs.also = "loopback-device");

static CTS_PER_JOB _Atomic ucs_status_t outcome = UCS_INPROGRESS;

static void *open_iface(void *t)
{
    ucs_status_t status;

    cts_entity_close(cts_entity_open(
            cts_resource(t),
            &(cts_entity_params_t){.config = ports, .open_status = &status}));
    outcome = status;
    return NULL;
}

static void no_free_port(cts_t *t)
{
    int sockets[PORT_COUNT];
    pthread_t thread;

    cts_isolate_network(true);
    for (unsigned i = 0; i < PORT_COUNT; ++i) {
        sockets[i] = take_port(FIRST_PORT + i);
    }

    /* On a thread, so that a call that never returns is a wait that runs out.
     */
    cts_log_allow();
    if (pthread_create(&thread, NULL, open_iface, t) != 0) {
        cts_broken("cannot start a thread; raise `ulimit -u`");
    }
    cts_await_idle("IFACE-19", "await-iface-open", "uct_iface_open to return",
                   outcome != UCS_INPROGRESS);
    pthread_join(thread, NULL);
    cts_log_forbid();
    cts_check("IFACE-19", "outside-range", outcome != UCS_OK,
              "an iface opened outside the range");
    for (unsigned i = 0; i < PORT_COUNT; ++i) {
        close(sockets[i]);
    }
}

CTS_CASE(no_free_port,
         .about = "An iface whose ports are all taken fails to open.",
         .rules = "IFACE-19", .area = "iface", .transports = "tcp",
         .setup = CTS_SETUP_NOTHING, .ranks = 1,
         .needs.also = "loopback-device");
