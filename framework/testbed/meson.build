framework_sources += files(
    'footprint.c',
    'frame.c',
    'group.c',
    'oob.c',
    'process.c',
    'shm_cleanup.c',
    'spawner.c',
    'start.c',
    'surroundings.c',
)
