suite_sources += files(
    'handles.c',
    'sharing.c',
)
