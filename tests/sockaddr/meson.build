suite_sources += files(
    'connect.c',
    'departure.c',
    'disconnect.c',
    'listener.c',
    'listener_end.c',
    'private_data.c',
    'refusal.c',
    'stress.c',
)
