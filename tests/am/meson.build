suite_sources += files(
    'sizes.c',
)
