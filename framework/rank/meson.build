framework_sources += files(
    'finding.c',
    'host.c',
    'log.c',
    'oob.c',
    'race.c',
    'rank.c',
    'signal.c',
    'stack.c',
    'status.c',
    'steady.c',
    'usage.c',
    'wait.c',
)
