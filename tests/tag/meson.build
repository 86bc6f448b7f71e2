suite_sources += files(
    'cancel.c',
    'eager.c',
    'limits.c',
    'match.c',
    'receive.c',
    'rendezvous.c',
    'send.c',
    'unexpected.c',
)
