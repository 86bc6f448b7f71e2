suite_sources += files(
    'collective.c',
    'common.c',
    'copy.c',
    'domain.c',
    'gate.c',
    'ipc.c',
    'order.c',
    'query.c',
    'staged.c',
    'stream.c',
)
