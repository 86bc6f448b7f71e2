framework_sources += files(
    'channel.c',
    'heap.c',
    'mesh.c',
    'message.c',
    'op.c',
    'protocol.c',
)
