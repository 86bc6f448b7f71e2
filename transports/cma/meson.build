suite_sources += files(
    'defects.c',
    'transport.c',
)
subdir('reproducers')
