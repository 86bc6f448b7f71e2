tool_sources += files(
    'check.c',
    'limits.c',
    'print.c',
    'rows.c',
    'run.c',
)
