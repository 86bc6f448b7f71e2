suite_sources += files(
    'context.c',
    'delivery.c',
    'uneven.c',
    'worker.c',
)
