suite_sources += files(
    'absence.c',
    'defects.c',
    'host_defects.c',
    'families.c',
    'transport.c',
)
subdir('reproducers')
