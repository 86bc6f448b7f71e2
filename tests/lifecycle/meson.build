suite_sources += files(
    'connect.c',
    'departure.c',
    'endpoint.c',
    'fixture.c',
    'handshake.c',
    'leaks.c',
)
