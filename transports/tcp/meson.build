suite_sources += files(
    'defects_sockaddr.c',
    'manager.c',
    'transport.c',
)
