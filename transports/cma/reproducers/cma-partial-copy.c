#define TRANSPORT "cma"
#define RANKS     1
#define ATTEMPTS  1
#include <sys/uio.h>

#include "reproducer.h"

/* The kernel stops at a page that it cannot pin. */
ssize_t process_vm_readv(pid_t pid, const struct iovec *local,
                         unsigned long local_count, const struct iovec *remote,
                         unsigned long remote_count, unsigned long flags)
{
    struct iovec part = {remote->iov_base,
                         FAILS_ONCE(0) ? 4096 : remote->iov_len};

    return syscall(SYS_process_vm_readv, pid, local, local_count, &part, 1,
                   flags);
}

static void steps(void)
{
    static char from[8192] = {[8191] = 1}, to[8192];

    open_md();
    MUST(open_iface("memory"));
    MUST(connect_to(0, 0));
    sabotage = true;
    track(0, uct_ep_get_zcopy(ep[0], &(uct_iov_t){to, sizeof(to), NULL, 0, 1},
                              1, (uintptr_t)from, 0, &done[0]));
    may_fail[0] = true;
    AWAIT(done[0].count == 1);
    EXPECT((done[0].status != UCS_OK) || (to[8191] == 1));
}
