tool_sources += files(
    'compare.c',
    'differ.c',
    'html.c',
    'junit.c',
    'render.c',
    'table.c',
    'terminal.c',
    'tree.c',
)

subdir('page')
