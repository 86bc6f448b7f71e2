suite_sources += files(
    'arguments.c',
    'detection.c',
    'failure.c',
    'recovery.c',
    'steady.c',
)
