suite_sources += files(
    'callback.c',
    'many.c',
    'queue.c',
)
