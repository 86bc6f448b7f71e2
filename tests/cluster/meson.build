suite_sources += files(
    'unreachable.c',
)
