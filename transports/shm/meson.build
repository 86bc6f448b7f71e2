suite_sources += files(
    'defects.c',
    'host_defects.c',
    'preflight.c',
    'transport.c',
)
subdir('reproducers')
