framework_sources += files(
    'finding.c',
    'host.c',
    'log.c',
    'oob.c',
    'race.c',
    'rank.c',
    'signal.c',
    'status.c',
    'steady.c',
    'usage.c',
    'wait.c',
)
