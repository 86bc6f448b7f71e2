reproducer_programs += files(
    'mm-extreme-settings.c',
    'mm-failed-attach-jams-fifo.c',
    'mm-failed-connect-leaks.c',
    'mm-fifo-counter-wrap.c',
    'mm-no-peer-check.c',
    'mm-private-descriptors.c',
    'mm-send-overtakes-requests.c',
    'mm-wake-up-across-networks.c',
    'posix-named-files-unreachable.c',
    'posix-offered-without-room.c',
    'shm-reachable-without-access.c',
    'sysv-maps-over-hint.c',
    'sysv-reachable-other-user.c',
)
reproducer_sequences += files(
    'mm-cancel-ignored.seq',
    'mm-drops-without-descriptor.seq',
    'mm-length-16-bits.seq',
)
