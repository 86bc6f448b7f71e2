framework_sources += files(
    'host.c',
    'log.c',
    'oob.c',
    'race.c',
    'rank.c',
    'status.c',
    'steady.c',
    'usage.c',
    'wait.c',
)
