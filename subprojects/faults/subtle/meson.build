sources += files(
    'leaks.c',
    'narrow.c',
    'stale.c',
    'stray.c',
    'timing.c',
)
