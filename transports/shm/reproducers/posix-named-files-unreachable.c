#define TRANSPORT "posix"
#define RANKS     1
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    int status;

    setenv("UCX_POSIX_USE_PROC_LINK", "n", true);
    MUST(unshare(CLONE_NEWPID | (geteuid() ? CLONE_NEWUSER : 0)));
    if (fork() == 0) {
        open_md();
        MUST(open_iface("memory"));
        status = reaches(0);
        uct_iface_close(iface);
        EXPECT(status);
        _exit(0);
    }
    wait(&status);
    _exit(WEXITSTATUS(status));
}
