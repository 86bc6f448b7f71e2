sources += files(
    'async.c',
    'events.c',
    'get_short.c',
    'reports.c',
    'tag.c',
    'tag_match.c',
    'tag_pull.c',
)
