reproducer_programs += files(
    'self-alloc-types-unwritten.c',
    'self-is-connected-missing.c',
    'self-is-connected-wants-device.c',
    'self-segment-size-wraps.c',
)
