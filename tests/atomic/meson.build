suite_sources += files(
    'values.c',
)
