framework_sources += files(
    'compare.c',
    'describe.c',
    'devices.c',
    'differ.c',
    'folder.c',
    'html.c',
    'journal.c',
    'junit.c',
    'manifest.c',
    'render.c',
    'result.c',
    'results.c',
    'system.c',
    'table.c',
    'terminal.c',
    'tree.c',
)

subdir('page')
