suite_sources += files(
    'defects_data.c',
    'defects_explore.c',
    'defects_error.c',
    'defects_flow.c',
    'defects_setup.c',
    'defects_sockaddr.c',
    'manager.c',
    'port_range.c',
    'transport.c',
)
