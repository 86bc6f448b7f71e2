framework_sources += files(
    'per_job.c',
    'random.c',
    'room.c',
    'text.c',
    'util.c',
)
