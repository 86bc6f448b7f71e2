sources += files(
    'base_short_iov.c',
    'congested.c',
    'defer.c',
    'duplicate.c',
    'poll_pending.c',
    'refuse.c',
    'reorder.c',
    'slow_link.c',
    'work.c',
)
