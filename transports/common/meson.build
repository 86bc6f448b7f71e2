suite_sources += files(
    'defects_setup.c',
)
