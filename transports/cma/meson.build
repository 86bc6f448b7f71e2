suite_sources += files(
    'defects_data.c',
    'defects_error.c',
    'defects_explore.c',
    'defects_flow.c',
    'defects_setup.c',
    'transport.c',
)
