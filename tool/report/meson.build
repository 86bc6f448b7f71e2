tool_sources += files(
    'closing.c',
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
