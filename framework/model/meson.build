framework_sources += files(
    'capability.c',
    'defects.c',
    'library.c',
    'op.c',
    'registry.c',
)
