suite_sources += files(
    'defects_data.c',
    'transport.c',
)
