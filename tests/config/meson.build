suite_sources += files(
    'reader.c',
    'sources.c',
    'values.c',
)
