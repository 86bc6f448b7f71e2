framework_sources += files(
    'endpoint.c',
    'entity.c',
    'log.c',
    'settings.c',
    'status.c',
    'wait.c',
)
