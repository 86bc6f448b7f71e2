#include "rank/rank.h"
#include "util/room.h"

#include <sys/resource.h>
#include <uct-cts/process.h>

void cts_need_descriptors(size_t count)
{
    size_t needed = cts_usage().descriptors + count;
    struct rlimit limit;

    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = CTS_MAX(limit.rlim_cur, needed);
    if (setrlimit(RLIMIT_NOFILE, &limit) != 0) {
        cts_skip("descriptor-limit", "needs %zu open files; raise `ulimit -Hn`",
                 needed);
    }
}

size_t cts_memory_available(void)
{
    struct rlimit space, data;

    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    return CTS_MIN(cts_memory_room(), CTS_MIN(space.rlim_cur, data.rlim_cur));
}
