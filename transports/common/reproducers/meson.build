reproducer_programs += files(
    'async-failed-start-aborts.c',
    'base-short-iov-pads.c',
    'config-get-empty-list.c',
    'config-get-list-overrun.c',
    'config-get-prefix.c',
    'config-get-retired-key.c',
    'md-mem-query-null.c',
    'mem-alloc-heap-length.c',
    'ucp-few-iov-breaks.c',
    'ucp-many-iov-aborts.c',
)
