framework_sources += files(
    'input.c',
    'random.c',
    'sheet.c',
    'text.c',
    'util.c',
)
