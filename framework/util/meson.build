framework_sources += files(
    'random.c',
    'room.c',
    'text.c',
    'util.c',
)
