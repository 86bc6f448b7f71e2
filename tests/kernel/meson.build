suite_sources += files(
    'issue.c',
)
