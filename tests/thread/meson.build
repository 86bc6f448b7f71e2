suite_sources += files(
    'domain.c',
    'group.c',
    'worker.c',
)
