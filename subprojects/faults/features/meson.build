sources += files(
    'async.c',
    'events.c',
    'get_short.c',
    'put_sgl.c',
    'registration.c',
    'reports.c',
    'tag.c',
    'tag_match.c',
    'tag_pull.c',
)
