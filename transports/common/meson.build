suite_sources += files(
    'defects.c',
    'families.c',
    'transport.c',
)
