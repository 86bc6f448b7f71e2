suite_sources += files(
    'each_value.c',
    'reader.c',
    'sources.c',
    'values.c',
)
