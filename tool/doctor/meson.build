tool_sources += files(
    'choice.c',
    'defects.c',
    'doctor.c',
    'layer.c',
    'pairs.c',
    'round.c',
    'transports.c',
)
