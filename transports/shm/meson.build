suite_sources += files(
    'defects_data.c',
    'defects_flow.c',
    'preflight.c',
    'transport.c',
)
