sources += files(
    'async.c',
    'get_short.c',
    'tag.c',
    'tag_match.c',
    'tag_pull.c',
)
