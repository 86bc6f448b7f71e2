#include "testbed/process.h"

#include <errno.h>

#include <poll.h>
#include <stdlib.h>

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#define IDLE_SECONDS 60

static cts_job_shm_t *shm;
static unsigned process_index;

cts_job_shm_t *cts_process_shm(void)
{
    return shm;
}

unsigned cts_process_index(void)
{
    return process_index;
}

const char *cts_process_boundary(void)
{
    return ((shm != NULL) && (shm->boundary[0] != '\0')) ? shm->boundary : NULL;
}

void cts_process_report(cts_frame_type_t type, unsigned rank, const void *data,
                        size_t length)
{
    cts_frame_t header    = {.type = type, .length = length, .from = rank};
    struct iovec parts[]  = {{&header, sizeof(header)}, {(void *)data, length}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = CTS_COUNT(parts)};

    if (TEMP_FAILURE_RETRY(sendmsg(shm->uplink, &message, MSG_NOSIGNAL)) < 0) {
        perror("the control channel is gone");
        _exit(EXIT_FAILURE);
    }
}

/* Tells the runner that the task ran to its end, and returns if there is
 * another. */
static void finish(void)
{
    cts_frame_t *start;

    /* Once all have finished, the peers may send for the next job. */
    cts_oob_clear();
    fflush(stdout);
    cts_process_report(CTS_FRAME_DONE, process_index * shm->per_process, NULL,
                       0);
    if (!shm->stays_warm) {
        _exit(EXIT_SUCCESS);
    }
    while ((start = cts_oob_take(CTS_FRAME_START, 0, 0)) == NULL) {
        cts_oob_sleep(IDLE_SECONDS);
    }
    free(start);
}

void cts_process_await_kill(void)
{
    cts_frame_t header;

    /* A rank under a debugger gets a frame in place of SIGKILL. */
    for (;;) {
        poll(&(struct pollfd){shm->receiver[process_index], POLLIN}, 1, -1);
        if ((recv(shm->receiver[process_index], &header, sizeof(header),
                  MSG_DONTWAIT) > 0) &&
            (header.type == CTS_FRAME_KILL)) {
            _exit(EXIT_SUCCESS);
        }
    }
}

void cts_process_enter(int shm_fd, unsigned process,
                       const cts_program_t *program)
{
    struct stat file;

    if (fstat(shm_fd, &file) != 0) {
        cts_die("only the runner can start a rank: %m");
    }
    shm = mmap(NULL, file.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, shm_fd,
               0);
    if (shm == MAP_FAILED) {
        cts_die("only the runner can start a rank: %m");
    }
    close(shm_fd);
    process_index = process;
    if (shm->is_wrapped) {
        cts_surroundings_compare(&shm->surroundings, shm->boundary);
    }

    /* The pauses of a wait are shorter than the default slack of 50 us. */
    prctl(PR_SET_TIMERSLACK, 1000);
    setvbuf(stdout, NULL, _IOLBF, 0);

    for (;;) {
        program->run(&shm->states[shm->ranks]);
        finish();
    }
}
