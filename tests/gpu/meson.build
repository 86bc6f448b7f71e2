suite_sources += files(
    'bell.c',
    'collective.c',
    'common.c',
    'copy.c',
    'domain.c',
    'ipc.c',
    'order.c',
    'query.c',
    'staged.c',
    'stream.c',
)
