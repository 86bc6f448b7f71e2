suite_sources += files(
    'endpoints.c',
    'pairs.c',
    'signal.c',
)
