#include "testbed/process.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct message {
    TAILQ_ENTRY(message) link;
    cts_frame_t *frame;
} message_t;

/* Recursive, because the functions here call each other. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static TAILQ_HEAD(, message) messages = TAILQ_HEAD_INITIALIZER(messages);
static bool process_gone[CTS_RANKS_MAX];

static unsigned process_of(unsigned rank)
{
    return rank / cts_process_shm()->per_process;
}

static int own_socket(void)
{
    return cts_process_shm()->receiver[cts_process_index()];
}

static void keep(const cts_frame_t *header, const void *data)
{
    message_t *kept = cts_alloc(sizeof(*kept));

    kept->frame = cts_frame_copy(header, data);
    pthread_mutex_lock(&lock);
    TAILQ_INSERT_TAIL(&messages, kept, link);
    pthread_mutex_unlock(&lock);
}

static void collect(void)
{
    static union {
        cts_frame_t frame;
        uint8_t bytes[sizeof(cts_frame_t) + CTS_RANK_FRAME_MAX];
    } in;

    pthread_mutex_lock(&lock);
    while (recv(own_socket(), &in, sizeof(in), MSG_DONTWAIT) > 0) {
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
    struct pollfd output  = {.events = POLLOUT};

    if (process_of(to) == cts_process_index()) {
        keep(&header, data);
        return;
    }

    /* Other errors mean that the peer is dead, which the runner reports. */
    output.fd = cts_process_shm()->sender[process_of(to)];
    while ((sendmsg(output.fd, &message, MSG_DONTWAIT | MSG_NOSIGNAL) < 0) &&
           ((errno == EAGAIN) || (errno == EINTR))) {
        collect();
        poll(&output, 1, 1);
    }
}

static message_t *find_kept(cts_frame_type_t type, unsigned from, unsigned to)
{
    message_t *kept;

    TAILQ_FOREACH (kept, &messages, link) {
        if ((kept->frame->type == type) && (kept->frame->from == from) &&
            (kept->frame->to == to)) {
            break;
        }
    }
    return kept;
}

bool cts_oob_peek(cts_frame_type_t type, unsigned from, unsigned to)
{
    bool found;

    pthread_mutex_lock(&lock);
    if (find_kept(type, from, to) == NULL) {
        collect();
    }
    found = find_kept(type, from, to) != NULL;
    pthread_mutex_unlock(&lock);
    return found;
}

cts_frame_t *cts_oob_take(cts_frame_type_t type, unsigned from, unsigned to)
{
    cts_frame_t *frame = NULL;

    pthread_mutex_lock(&lock);
    if (cts_oob_peek(type, from, to)) {
        message_t *kept = find_kept(type, from, to);

        frame = kept->frame;
        TAILQ_REMOVE(&messages, kept, link);
        free(kept);
    }
    pthread_mutex_unlock(&lock);
    return frame;
}

void cts_oob_clear(void)
{
    pthread_mutex_lock(&lock);
    collect();
    for (message_t *kept = TAILQ_FIRST(&messages), *next; kept != NULL;
         kept            = next) {
        next = TAILQ_NEXT(kept, link);
        free(kept->frame);
        free(kept);
    }
    TAILQ_INIT(&messages);
    pthread_mutex_unlock(&lock);
}

bool cts_oob_has_exited(unsigned rank)
{
    collect();
    return process_gone[process_of(rank)];
}

void cts_oob_sleep(double seconds)
{
    struct pollfd input    = {.fd = own_socket(), .events = POLLIN};
    struct timespec length = {.tv_sec = (time_t)seconds};

    length.tv_nsec = (long)((seconds - (double)length.tv_sec) * 1e9);
    if (ppoll(&input, 1, &length, NULL) > 0) {
        /* Left in the socket, a frame would cut every later pause short. */
        collect();
    }
}
