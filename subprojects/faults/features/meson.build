sources += files(
    'async.c',
    'get_short.c',
)
