suite_sources += files(
    'pairs.c',
    'signal.c',
)
