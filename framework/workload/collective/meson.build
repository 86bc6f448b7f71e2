framework_sources += files(
    'execute.c',
    'number.c',
    'reduction_input.c',
    'shape.c',
    'team.c',
    'validate.c',
)
