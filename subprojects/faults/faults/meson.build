sources += files(
    'examples.c',
    'tag_receive.c',
    'tag_send.c',
)
