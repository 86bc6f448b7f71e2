#include "testbed/process.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <unistd.h>

typedef struct letter {
    TAILQ_ENTRY(letter) link;
    cts_frame_t *frame;
} letter_t;

/* Recursive, because a crash in the middle of a call parks the process. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static TAILQ_HEAD(, letter) letters = TAILQ_HEAD_INITIALIZER(letters);
static bool process_gone[CTS_RANKS_MAX];

static unsigned process_of(unsigned rank)
{
    return rank / cts_process_shm()->per_process;
}

static int inbox(void)
{
    return cts_process_shm()->inbox[cts_process_index()];
}

static void keep(const cts_frame_t *header, const void *data)
{
    letter_t *letter = cts_alloc(sizeof(*letter));

    letter->frame = cts_frame_copy(header, data);
    pthread_mutex_lock(&lock);
    TAILQ_INSERT_TAIL(&letters, letter, link);
    pthread_mutex_unlock(&lock);
}

static void collect(void)
{
    static union {
        cts_frame_t frame;
        uint8_t bytes[sizeof(cts_frame_t) + CTS_OOB_MAX];
    } in;

    pthread_mutex_lock(&lock);
    while (recv(inbox(), &in, sizeof(in), MSG_DONTWAIT) > 0) {
        if (in.frame.type == CTS_FRAME_KILL) {
            /* Sent in place of SIGKILL to a rank under a debugger. */
            _exit(EXIT_SUCCESS);
        } else if (in.frame.type == CTS_FRAME_GONE) {
            process_gone[process_of(in.frame.from)] = true;
        } else {
            keep(&in.frame, in.frame.data);
        }
    }
    pthread_mutex_unlock(&lock);
}

void cts_oob_post(cts_frame_type_t type, unsigned from, unsigned to,
                  const void *data, size_t length)
{
    cts_frame_t header = {
            .type = type, .length = length, .from = from, .to = to};
    struct iovec parts[]  = {{&header, sizeof(header)}, {(void *)data, length}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = CTS_COUNT(parts)};
    struct pollfd outbox  = {.events = POLLOUT};

    if ((length > CTS_OOB_MAX) || (to >= cts_process_shm()->ranks)) {
        cts_broken("a note of %zu bytes to rank %u is out of range", length,
                   to);
    }
    if (process_of(to) == cts_process_index()) {
        keep(&header, data);
        return;
    }

    /* Other errors mean that the peer is dead, which the runner reports. */
    outbox.fd = cts_process_shm()->outbox[process_of(to)];
    while ((sendmsg(outbox.fd, &message, MSG_DONTWAIT | MSG_NOSIGNAL) < 0) &&
           ((errno == EAGAIN) || (errno == EINTR))) {
        collect();
        poll(&outbox, 1, 1);
    }
}

static cts_frame_t *take_kept(cts_frame_type_t type, unsigned from, unsigned to)
{
    letter_t *letter;

    TAILQ_FOREACH (letter, &letters, link) {
        cts_frame_t *frame = letter->frame;

        if ((frame->type == type) && (frame->from == from) &&
            (frame->to == to)) {
            TAILQ_REMOVE(&letters, letter, link);
            free(letter);
            return frame;
        }
    }
    return NULL;
}

cts_frame_t *cts_oob_take(cts_frame_type_t type, unsigned from, unsigned to)
{
    cts_frame_t *frame;

    pthread_mutex_lock(&lock);
    frame = take_kept(type, from, to);
    if (frame == NULL) {
        collect();
        frame = take_kept(type, from, to);
    }
    pthread_mutex_unlock(&lock);
    return frame;
}

bool cts_oob_has_exited(unsigned rank)
{
    collect();
    return process_gone[process_of(rank)];
}

void cts_oob_sleep(double seconds)
{
    struct pollfd mail     = {.fd = inbox(), .events = POLLIN};
    struct timespec length = {.tv_sec = (time_t)seconds};

    length.tv_nsec = (long)((seconds - (double)length.tv_sec) * 1e9);
    if (ppoll(&mail, 1, &length, NULL) > 0) {
        /* Left in the socket, mail would cut every later pause short. */
        collect();
    }
}
