suite_sources += files(
    'peer.c',
)
