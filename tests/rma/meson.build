suite_sources += files(
    'bounds.c',
)
