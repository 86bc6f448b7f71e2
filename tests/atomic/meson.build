suite_sources += files(
    'contention.c',
    'flags.c',
    'stream.c',
    'values.c',
)
