sources += files(
    'error.c',
    'event.c',
    'examples.c',
    'tag_receive.c',
    'tag_send.c',
)
