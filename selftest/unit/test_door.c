/* Each test opens a door of its own, and calls it over loopback. */
#include "unit.h"

#include "hosts/door.h"

#include <errno.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <unistd.h>

#define HOSTS    3
#define PATIENCE 60.0

static cts_door_t door;
static pthread_t keeper;
static int fds[HOSTS];

static void *keep_door(void *arg)
{
    cts_door_admit(&door, fds, HOSTS, PATIENCE);
    return NULL;
}

static int open_door(void **state)
{
    cts_door_open(&door, "lo");
    return pthread_create(&keeper, NULL, keep_door, NULL);
}

static void expect_refusal(int fd)
{
    char byte;

    assert_true(fd >= 0);
    poll(&(struct pollfd){fd, POLLIN, 0}, 1, PATIENCE * 1000);
    assert_true((recv(fd, &byte, 1, MSG_DONTWAIT) == 0) ||
                (errno == ECONNRESET));
    close(fd);
}

/* Whatever came before, the members get in, and are the ones that get in. */
static void let_members_in(unsigned first)
{
    int calls[HOSTS];
    unsigned heard;

    for (unsigned host = first; host < HOSTS; ++host) {
        calls[host] = cts_door_enter(&door, host, PATIENCE);
        assert_int_equal(send(calls[host], &host, sizeof(host), 0),
                         sizeof(host));
    }
    pthread_join(keeper, NULL);
    for (unsigned host = first; host < HOSTS; ++host) {
        poll(&(struct pollfd){fds[host], POLLIN, 0}, 1, PATIENCE * 1000);
        assert_int_equal(recv(fds[host], &heard, sizeof(heard), 0),
                         sizeof(heard));
        assert_int_equal(heard, host);
        close(calls[host]);
        close(fds[host]);
    }
}

static void each_digit_of_the_secret_counts(void **state)
{
    for (size_t i = 0; i < CTS_SECRET_SIZE; ++i) {
        cts_door_t guess = door;

        guess.secret[i] ^= 1;
        expect_refusal(cts_door_enter(&guess, 1, PATIENCE));
    }
    let_members_in(1);
}

static void each_host_has_one_place(void **state)
{
    int first = cts_door_enter(&door, 1, PATIENCE);

    expect_refusal(cts_door_enter(&door, 0, PATIENCE));
    expect_refusal(cts_door_enter(&door, HOSTS, PATIENCE));
    expect_refusal(cts_door_enter(&door, 1, PATIENCE));
    let_members_in(2);
    close(first);
    close(fds[1]);
}

static void another_job_is_not_told_the_secret(void **state)
{
    cts_door_t other = door;

    other.token[0] ^= 1;
    assert_int_equal(cts_door_enter(&other, 1, PATIENCE), -1);
    let_members_in(1);
}

static void a_silent_caller_holds_nobody_up(void **state)
{
    struct sockaddr_in address = {AF_INET,
                                  htons(strtoul(door.port, NULL, 10)),
                                  {htonl(INADDR_LOOPBACK)}};
    int fd                     = socket(AF_INET, SOCK_STREAM, 0);

    assert_int_equal(connect(fd, (struct sockaddr *)&address, sizeof(address)),
                     0);
    assert_int_equal(send(fd, "x", 1, 0), 1);
    let_members_in(1);
    close(fd);
}

UNIT_MAIN(cmocka_unit_test_setup(each_digit_of_the_secret_counts, open_door),
          cmocka_unit_test_setup(each_host_has_one_place, open_door),
          cmocka_unit_test_setup(another_job_is_not_told_the_secret, open_door),
          cmocka_unit_test_setup(a_silent_caller_holds_nobody_up, open_door));
