reproducer_programs += files(
    'cma-partial-copy.c',
    'scopy-extreme-settings.c',
)
