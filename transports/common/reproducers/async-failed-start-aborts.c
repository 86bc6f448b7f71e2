#define TRANSPORT "tcp"
#define RANKS     1
#define ATTEMPTS  1
#include <errno.h>

#include "reproducer.h"

/* As when `ulimit -u` is reached. */
int pthread_create(pthread_t *thread, const pthread_attr_t *attr,
                   void *(*start)(void *), void *arg)
{
    return EAGAIN;
}

static void steps(void)
{
    open_md();
    EXPECT(open_iface("lo") != UCS_OK);
}
