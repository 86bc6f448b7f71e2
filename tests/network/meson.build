suite_sources += files(
    'devices.c',
    'hosts.c',
)
