tool_sources += files(
    'compare.c',
    'describe.c',
    'differ.c',
    'html.c',
    'junit.c',
    'manifest.c',
    'render.c',
    'system.c',
    'table.c',
    'terminal.c',
    'tree.c',
)

subdir('page')
