/* Cases that take all memory, and one that waits for the test. */
#include <uct-cts/core.h>

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <unistd.h>

#define STEP (16 * CTS_MIB)

/* Far above the test's --rank-memory, and still harmless if that fails. */
#define STEPS 32

static void take_memory(const cts_t *t)
{
    int flags = cts_param_is(t, "private") ? MAP_PRIVATE : MAP_SHARED;

    if (cts_param_is(t, "file")) {
        posix_fallocate(memfd_create("greedy", 0), 0, STEP);
    } else if (cts_param_is(t, "sysv")) {
        void *segment = shmat(shmget(IPC_PRIVATE, STEP, 0600), NULL, 0);

        shmdt(memset(segment, 1, STEP));
    } else {
        memset(mmap(NULL, STEP, PROT_WRITE, flags | MAP_ANONYMOUS, -1, 0), 1,
               STEP);
    }
}

static void runaway(cts_t *t)
{
    for (unsigned step = 0; step < STEPS; ++step) {
        take_memory(t);
        cts_progress_for(0.02);
    }
    cts_await_idle(NULL, "await-end", "the spawner", false);
}

CTS_CASE(runaway, .area = "greedy", .about = "Takes memory without end.",
         .rules = "IFACE-03", .setup = CTS_SETUP_NOTHING, .ranks = 1,
         .params = "private shared file sysv");

static void patient(cts_t *t)
{
    close(open("started", O_CREAT | O_WRONLY, 0600));
    cts_await_idle(NULL, "await-file", "the test", access("go", F_OK) == 0);
}

CTS_CASE(patient, .area = "greedy", .about = "Waits for a file.",
         .rules = "IFACE-03", .setup = CTS_SETUP_NOTHING, .ranks = 1);
