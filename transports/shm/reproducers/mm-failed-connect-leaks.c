#define TRANSPORT "sysv"
#define RANKS     2
#define ATTEMPTS  1
#include <malloc.h>

#include "reproducer.h"

static int heap_bytes(void)
{
#if __GLIBC_PREREQ(2, 33)
    return (int)mallinfo2().uordblks;
#else
    return mallinfo().uordblks;
#endif
}

static void steps(void)
{
    ON_EACH {
        open_md();
        MUST(open_iface("memory"));
    }
    kill_rank(1);
    ON (0) {
        int before;

        close(STDOUT_FILENO); /* UCX logs each failure there */
        connect_to(0, 1);
        before = heap_bytes();
        for (int i = 0; i < 1000; ++i) {
            MUST(connect_to(0, 1) == UCS_OK);
        }
        EXPECT(heap_bytes() < before + 10000);
    }
}
