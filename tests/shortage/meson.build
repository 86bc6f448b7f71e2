suite_sources += files(
    'limits.c',
    'steps.c',
)
