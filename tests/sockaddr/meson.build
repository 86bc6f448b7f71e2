suite_sources += files(
    'connect.c',
    'departure.c',
    'disconnect.c',
    'listener.c',
    'private_data.c',
    'refusal.c',
    'stress.c',
)
