suite_sources += files(
    'defects.c',
)
