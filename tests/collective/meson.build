suite_sources += files(
    'layouts.c',
    'rounds.c',
    'sweep.c',
    'workload.c',
)
