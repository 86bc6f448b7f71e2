framework_sources += files(
    'random.c',
    'text.c',
    'util.c',
)
