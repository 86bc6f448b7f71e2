suite_sources += files(
    'defects.c',
    'host_defects.c',
    'manager.c',
    'port_range.c',
    'socket_options.c',
    'transport.c',
)
subdir('reproducers')
