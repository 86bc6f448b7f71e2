suite_sources += files(
    'defects.c',
    'host_defects.c',
    'families.c',
    'transport.c',
)
