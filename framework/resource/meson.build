framework_sources += files(
    'capability.c',
    'config.c',
    'enumerate.c',
    'library.c',
    'op.c',
)
