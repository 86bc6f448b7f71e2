#define TRANSPORT "posix"
#define RANKS     1
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    setenv("UCX_POSIX_ALLOC", "mmap", true);
    open_md();
    open_iface("memory");
}
