framework_sources += files(
    'describe.c',
    'journal.c',
    'manifest.c',
    'result.c',
    'table.c',
    'terminal.c',
    'tree.c',
)
