framework_sources += files(
    'config.c',
    'config_keys.c',
    'conn.c',
    'conn_events.c',
    'connect.c',
    'endpoint.c',
    'entity.c',
    'enumerate.c',
    'exit.c',
    'handle.c',
    'handshake.c',
    'listener.c',
    'settings.c',
    'setup_calls.c',
    'site.c',
    'slots.c',
    'sockaddr.c',
)

subdir('gpu')
subdir('memory')
