/* Each test opens a listener of its own, and connects to it over loopback. */
#include "unit.h"

#include "hosts/bootstrap.h"

#include <errno.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <unistd.h>

#define HOSTS   3
#define TIMEOUT 60.0

static cts_bootstrap_t bootstrap;
static pthread_t acceptor;
static int fds[HOSTS];

static void *accept_agents(void *arg)
{
    cts_bootstrap_accept(&bootstrap, fds, HOSTS, TIMEOUT);
    return NULL;
}

static int start_listener(void **state)
{
    cts_bootstrap_listen(&bootstrap, "lo");
    return pthread_create(&acceptor, NULL, accept_agents, NULL);
}

static void expect_refusal(int fd)
{
    char byte;

    assert_true(fd >= 0);
    poll(&(struct pollfd){fd, POLLIN, 0}, 1, TIMEOUT * 1000);
    assert_true((recv(fd, &byte, 1, MSG_DONTWAIT) == 0) ||
                (errno == ECONNRESET));
    close(fd);
}

/* Checks that the real agents are accepted, whatever was tried before them. */
static void connect_agents(unsigned first)
{
    int clients[HOSTS];
    unsigned received;

    for (unsigned host = first; host < HOSTS; ++host) {
        clients[host] = cts_bootstrap_connect(&bootstrap, host, TIMEOUT);
        assert_int_equal(send(clients[host], &host, sizeof(host), 0),
                         sizeof(host));
    }
    pthread_join(acceptor, NULL);
    for (unsigned host = first; host < HOSTS; ++host) {
        poll(&(struct pollfd){fds[host], POLLIN, 0}, 1, TIMEOUT * 1000);
        assert_int_equal(recv(fds[host], &received, sizeof(received), 0),
                         sizeof(received));
        assert_int_equal(received, host);
        close(clients[host]);
        close(fds[host]);
    }
}

static void each_digit_of_the_secret_counts(void **state)
{
    for (size_t i = 0; i < CTS_SECRET_SIZE; ++i) {
        cts_bootstrap_t guess = bootstrap;

        guess.secret[i] ^= 1;
        expect_refusal(cts_bootstrap_connect(&guess, 1, TIMEOUT));
    }
    connect_agents(1);
}

static void each_host_connects_once(void **state)
{
    int first = cts_bootstrap_connect(&bootstrap, 1, TIMEOUT);

    expect_refusal(cts_bootstrap_connect(&bootstrap, 0, TIMEOUT));
    expect_refusal(cts_bootstrap_connect(&bootstrap, HOSTS, TIMEOUT));
    expect_refusal(cts_bootstrap_connect(&bootstrap, 1, TIMEOUT));
    connect_agents(2);
    close(first);
    close(fds[1]);
}

static void another_job_is_not_told_the_secret(void **state)
{
    cts_bootstrap_t other = bootstrap;

    other.token[0] ^= 1;
    assert_int_equal(cts_bootstrap_connect(&other, 1, TIMEOUT), -1);
    connect_agents(1);
}

static void a_silent_client_blocks_nobody(void **state)
{
    struct sockaddr_in address = {AF_INET,
                                  htons(strtoul(bootstrap.port, NULL, 10)),
                                  {htonl(INADDR_LOOPBACK)}};
    int fd                     = socket(AF_INET, SOCK_STREAM, 0);

    assert_int_equal(connect(fd, (struct sockaddr *)&address, sizeof(address)),
                     0);
    assert_int_equal(send(fd, "x", 1, 0), 1);
    connect_agents(1);
    close(fd);
}

UNIT_MAIN(cmocka_unit_test_setup(each_digit_of_the_secret_counts,
                                 start_listener),
          cmocka_unit_test_setup(each_host_connects_once, start_listener),
          cmocka_unit_test_setup(another_job_is_not_told_the_secret,
                                 start_listener),
          cmocka_unit_test_setup(a_silent_client_blocks_nobody,
                                 start_listener));
