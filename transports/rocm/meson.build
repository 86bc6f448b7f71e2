suite_sources += files(
    'transport.c',
)
