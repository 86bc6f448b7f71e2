suite_sources += files(
    'fork.c',
    'signals.c',
    'stranger.c',
)
