suite_sources += files(
    'adjacent.c',
    'back_pressure.c',
    'bounds.c',
    'buffers.c',
    'large.c',
    'mesh.c',
    'neighbours.c',
    'regions.c',
    'stream.c',
    'strided.c',
    'sweeps.c',
)
