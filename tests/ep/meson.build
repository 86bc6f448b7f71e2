suite_sources += files(
    'connect.c',
    'many.c',
    'state.c',
)
