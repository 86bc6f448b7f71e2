suite_sources += files(
    'cancel.c',
    'eager.c',
    'limits.c',
    'match.c',
    'rendezvous.c',
)
