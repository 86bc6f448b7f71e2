framework_sources += files(
    'capability.c',
    'config.c',
    'config_keys.c',
    'enumerate.c',
    'library.c',
    'op.c',
)
