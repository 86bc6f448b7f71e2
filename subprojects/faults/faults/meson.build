sources += files(
    'error.c',
    'event.c',
    'examples.c',
    'flush.c',
    'lifecycle.c',
    'pending.c',
    'tag_receive.c',
    'tag_send.c',
)
