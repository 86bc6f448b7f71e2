suite_sources += files(
    'defects_data.c',
    'preflight.c',
    'transport.c',
)
