suite_sources += files(
    'context.c',
    'delivery.c',
    'worker.c',
)
