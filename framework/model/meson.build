framework_sources += files(
    'capability.c',
    'defects.c',
    'finding.c',
    'library.c',
    'name.c',
    'needs.c',
    'op.c',
    'registry.c',
)
