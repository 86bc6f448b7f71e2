suite_sources += files(
    'defects.c',
    'manager.c',
    'port_range.c',
    'transport.c',
)
