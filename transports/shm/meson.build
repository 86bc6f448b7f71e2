suite_sources += files(
    'defects.c',
    'preflight.c',
    'transport.c',
)
