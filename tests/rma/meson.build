suite_sources += files(
    'bounded_pool.c',
    'bounds.c',
    'large.c',
    'neighbours.c',
    'regions.c',
    'stream.c',
    'strided.c',
    'sweeps.c',
)
