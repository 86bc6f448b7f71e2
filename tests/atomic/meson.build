suite_sources += files(
    'contention.c',
    'flags.c',
    'neighbours.c',
    'stream.c',
    'values.c',
)
