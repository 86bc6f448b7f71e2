framework_sources += files(
    'capability.c',
    'defects.c',
    'library.c',
    'name.c',
    'op.c',
    'registry.c',
)
