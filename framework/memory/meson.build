framework_sources += files(
    'block.c',
    'buffer.c',
    'diagnose.c',
    'host.c',
    'kind.c',
    'pattern.c',
    'region.c',
)
