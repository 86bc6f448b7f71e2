framework_sources += files(
    'channel.c',
    'heap.c',
    'mesh.c',
    'move.c',
    'piece.c',
    'waiter.c',
    'wire.c',
)
