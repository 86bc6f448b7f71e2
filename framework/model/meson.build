framework_sources += files(
    'capability.c',
    'defects.c',
    'finding.c',
    'library.c',
    'name.c',
    'op.c',
    'registry.c',
)
