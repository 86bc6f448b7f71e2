framework_sources += files(
    'available.c',
    'block.c',
    'buffer.c',
    'diagnose.c',
    'host.c',
    'kind.c',
    'pattern.c',
    'region.c',
)
