suite_sources += files(
    'descriptors.c',
    'entries.c',
    'handlers.c',
    'sizes.c',
    'stalled.c',
    'stream.c',
    'wrap.c',
)
