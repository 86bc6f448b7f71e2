framework_sources += files(
    'conn.c',
    'conn_events.c',
    'endpoint.c',
    'entity.c',
    'listener.c',
    'log.c',
    'party.c',
    'settings.c',
    'sockaddr.c',
    'status.c',
    'wait.c',
)
