suite_sources += files(
    'connect.c',
    'departure.c',
    'endpoint.c',
    'handshake.c',
    'leaks.c',
    'scene.c',
)
