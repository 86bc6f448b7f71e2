framework_sources += files(
    'main.c',
    'preload.c',
    'probe.c',
    'probe_host.c',
    'setup.c',
    'warm.c',
)
