suite_sources += files(
    'stripes.c',
)
