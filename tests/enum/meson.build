suite_sources += files(
    'components.c',
    'domains.c',
)
