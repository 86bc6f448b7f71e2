suite_sources += files(
    'crew.c',
    'domain.c',
    'worker.c',
)
