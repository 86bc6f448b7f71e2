suite_sources += files(
    'arming.c',
    'receive.c',
    'send.c',
    'sleeper.c',
)
