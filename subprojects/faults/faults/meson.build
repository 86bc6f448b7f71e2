sources += files(
    'examples.c',
)
