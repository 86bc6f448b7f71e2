framework_sources += files(
    'execute.c',
    'number.c',
    'puzzle.c',
    'shape.c',
    'team.c',
    'validate.c',
)
