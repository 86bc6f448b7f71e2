sources += files(
    'defer.c',
    'duplicate.c',
    'poll_pending.c',
    'refuse.c',
    'reorder.c',
    'work.c',
)
