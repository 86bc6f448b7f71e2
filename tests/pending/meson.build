suite_sources += files(
    'callback.c',
    'crowd.c',
    'queue.c',
)
