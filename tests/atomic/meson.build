suite_sources += files(
    'contention.c',
    'flags.c',
    'result.c',
    'stream.c',
    'values.c',
)
