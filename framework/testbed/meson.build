framework_sources += files(
    'bed.c',
    'crew.c',
    'frame.c',
    'job.c',
    'mail.c',
    'pool.c',
    'spawner.c',
    'sweep.c',
)
