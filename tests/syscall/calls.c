/* Each call gets only errors that Linux gives for valid arguments. */
#include "calls.h"

#include <dirent.h>
#include <fcntl.h>
#include <ifaddrs.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#define REPLACE(_type, _name, _failed, _parameters, _arguments) \
    static _type failing_##_name _parameters \
    { \
        return (call_error(#_name) != 0) ? (_failed) : _name _arguments; \
    }

/* clang-format off */
REPLACE(int, socket, -1, (int a, int b, int c), (a, b, c))
REPLACE(int, bind, -1, (int a, const struct sockaddr *b, socklen_t c), (a, b, c))
REPLACE(int, listen, -1, (int a, int b), (a, b))
REPLACE(int, getsockname, -1, (int a, struct sockaddr *b, socklen_t *c), (a, b, c))
REPLACE(int, getpeername, -1, (int a, struct sockaddr *b, socklen_t *c), (a, b, c))
REPLACE(int, setsockopt, -1, (int a, int b, int c, const void *d, socklen_t e),
        (a, b, c, d, e))
REPLACE(ssize_t, sendto, -1, (int a, const void *b, size_t c, int d,
        const struct sockaddr *e, socklen_t f), (a, b, c, d, e, f))
REPLACE(ssize_t, recvfrom, -1, (int a, void *b, size_t c, int d,
        struct sockaddr *e, socklen_t *f), (a, b, c, d, e, f))
REPLACE(int, getifaddrs, -1, (struct ifaddrs **a), (a))
REPLACE(int, ioctl, -1, (int a, unsigned long b, void *c), (a, b, c))
REPLACE(int, epoll_create, -1, (int a), (a))
REPLACE(int, epoll_wait, -1, (int a, struct epoll_event *b, int c, int d),
        (a, b, c, d))
REPLACE(int, eventfd, -1, (unsigned a, int b), (a, b))
REPLACE(int, pipe, -1, (int *a), (a))
REPLACE(FILE *, fopen, NULL, (const char *a, const char *b), (a, b))
REPLACE(DIR *, opendir, NULL, (const char *a), (a))
REPLACE(int, shm_open, -1, (const char *a, int b, mode_t c), (a, b, c))
REPLACE(void *, mmap, MAP_FAILED, (void *a, size_t b, int c, int d, int e, off_t f),
        (a, b, c, d, e, f))
REPLACE(int, madvise, -1, (void *a, size_t b, int c), (a, b, c))
REPLACE(int, shmget, -1, (key_t a, size_t b, int c), (a, b, c))
REPLACE(void *, shmat, MAP_FAILED, (int a, const void *b, int c), (a, b, c))
REPLACE(int, pthread_create, EAGAIN, (pthread_t *a, const pthread_attr_t *b,
        void *(*c)(void *), void *d), (a, b, c, d))
/* clang-format on */

static int failing_open(const char *path, int flags, ...)
{
    va_list args;
    mode_t mode;

    va_start(args, flags);
    mode = __OPEN_NEEDS_MODE(flags) ? va_arg(args, mode_t) : 0;
    va_end(args);
    return (call_error("open") != 0) ? -1 : open(path, flags, mode);
}

/* Only adding a descriptor takes anything from the kernel. */
static int failing_epoll_ctl(int set, int op, int fd, struct epoll_event *event)
{
    return ((op == EPOLL_CTL_ADD) && (call_error("epoll_ctl") != 0)) ?
                   -1 :
                   epoll_ctl(set, op, fd, event);
}

static void reset(int fd)
{
    (void)!connect(fd, &(struct sockaddr){AF_UNSPEC}, sizeof(struct sockaddr));
}

static int failing_accept(int listener, struct sockaddr *from, socklen_t *size)
{
    int error = call_error("accept"), fd;

    if (error == 0) {
        return accept(listener, from, size);
    }
    if ((error == ECONNABORTED) && ((fd = accept(listener, NULL, NULL)) >= 0)) {
        reset(fd);
        close(fd);
    }
    errno = error;
    return -1;
}

/* An interrupted connect goes on in the kernel. */
static int failing_connect(int fd, const struct sockaddr *to, socklen_t size)
{
    int error = call_error("connect"), flags = fcntl(fd, F_GETFL);

    if ((error == 0) || ((error == EINTR) && (flags & O_NONBLOCK))) {
        return connect(fd, to, size);
    }
    if (error == EINTR) {
        fcntl(fd, F_SETFL, flags | O_NONBLOCK);
        (void)!connect(fd, to, size);
        fcntl(fd, F_SETFL, flags);
    }
    errno = error;
    return -1;
}

/* Gives whether the call is to be made, and may halve its length. */
static bool moves_data(const char *name, int fd, size_t *length)
{
    int error = call_error(name);

    if (error == PARTIAL) {
        *length -= *length / 2;
    } else if (error == ECONNRESET) {
        reset(fd);
    }
    return (error == 0) || (error == PARTIAL) || (error == ECONNRESET) ||
           ((error == EAGAIN) && !(fcntl(fd, F_GETFL) & O_NONBLOCK));
}

static ssize_t failing_send(int fd, const void *data, size_t length, int flags)
{
    return moves_data("send", fd, &length) ? send(fd, data, length, flags) : -1;
}

static ssize_t failing_recv(int fd, void *data, size_t length, int flags)
{
    return moves_data("recv", fd, &length) ? recv(fd, data, length, flags) : -1;
}

/* Only a file can be full. */
static ssize_t failing_write(int fd, const void *data, size_t length)
{
    return ((lseek(fd, 0, SEEK_CUR) < 0) || moves_data("write", fd, &length)) ?
                   write(fd, data, length) :
                   -1;
}

/* As moves_data(), on a copy of the entries. */
static bool moves_entries(const char *name, int fd, const struct iovec *entries,
                          size_t count, struct iovec *copy)
{
    size_t left = 0;
    bool moves;

    for (size_t i = 0; i < count; ++i) {
        left += entries[i].iov_len;
    }
    moves = moves_data(name, fd, &left);
    for (size_t i = 0; i < count; ++i) {
        copy[i] = (struct iovec){entries[i].iov_base,
                                 CTS_MIN(entries[i].iov_len, left)};
        left -= copy[i].iov_len;
    }
    return moves;
}

static ssize_t failing_sendmsg(int fd, const struct msghdr *message, int flags)
{
    struct iovec entries[message->msg_iovlen + 1];
    struct msghdr copy = *message;

    copy.msg_iov = entries;
    return moves_entries("sendmsg", fd, message->msg_iov, message->msg_iovlen,
                         entries) ?
                   sendmsg(fd, &copy, flags) :
                   -1;
}

#define REPLACE_COPY(_name) \
    static ssize_t failing_##_name(pid_t pid, const struct iovec *local, \
                                   size_t count, const struct iovec *remote, \
                                   size_t remote_count, size_t flags) \
    { \
        struct iovec entries[count + 1]; \
\
        return moves_entries(#_name, -1, local, count, entries) ? \
                       _name(pid, entries, count, remote, remote_count, \
                             flags) : \
                       -1; \
    }

REPLACE_COPY(process_vm_readv)
REPLACE_COPY(process_vm_writev)

/* clang-format off */
#define CALL(_name, ...) {{#_name, failing_##_name}, __VA_ARGS__}

const call_t system_calls[] = {
        CALL(socket, {EMFILE, ENOBUFS}),
        CALL(bind, {EADDRINUSE, EADDRNOTAVAIL}),
        CALL(listen, {EADDRINUSE}),
        CALL(accept, {EMFILE, ENOBUFS, ECONNABORTED}, {EINTR, EAGAIN}),
        CALL(connect, {ECONNREFUSED, ENETUNREACH, ETIMEDOUT}, {EINTR}),
        CALL(getsockname, {ENOBUFS}),
        CALL(getpeername, {ENOTCONN}),
        CALL(setsockopt, {ENOMEM}),
        CALL(send, {ECONNRESET, ENOBUFS}, {PARTIAL, EINTR, EAGAIN}),
        CALL(sendmsg, {ECONNRESET, ENOBUFS}, {PARTIAL, EINTR, EAGAIN}),
        CALL(recv, {ECONNRESET}, {PARTIAL, EINTR, EAGAIN}),
        CALL(sendto, {ENOBUFS}, {EINTR}),
        CALL(recvfrom, {0}, {EINTR}),
        CALL(getifaddrs, {EMFILE}),
        CALL(ioctl, {ENODEV}),
        CALL(epoll_create, {EMFILE}),
        CALL(epoll_ctl, {ENOSPC}),
        CALL(epoll_wait, {0}, {EINTR}, .is_polled = true),
        CALL(eventfd, {EMFILE}),
        CALL(pipe, {EMFILE}),
        CALL(open, {EMFILE}),
        CALL(fopen, {EMFILE}),
        CALL(opendir, {EMFILE}),
        CALL(write, {ENOSPC}, {PARTIAL}),
        CALL(shm_open, {EMFILE}),
        CALL(mmap, {ENOMEM}),
        CALL(madvise, {EAGAIN}),
        CALL(shmget, {ENOSPC, ENOMEM}),
        CALL(shmat, {ENOMEM}),
        CALL(pthread_create, {EAGAIN}),
        CALL(process_vm_readv, {ENOMEM, PARTIAL}),
        CALL(process_vm_writev, {ENOMEM, PARTIAL}),
        {{NULL}}};
/* clang-format on */
