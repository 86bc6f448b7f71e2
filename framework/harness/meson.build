framework_sources += files(
    'main.c',
    'preload.c',
    'probe.c',
    'setup.c',
)
