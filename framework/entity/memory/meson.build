framework_sources += files(
    'applies.c',
    'block.c',
    'buffer.c',
    'diagnose.c',
    'dmabuf.c',
    'exchange.c',
    'gpu.c',
    'host.c',
    'kind.c',
    'pattern.c',
    'region.c',
)
