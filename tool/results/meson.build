tool_sources += files(
    'csv.c',
    'devices.c',
    'folder.c',
    'input.c',
    'journal.c',
    'json.c',
    'result.c',
    'results.c',
    'tally.c',
)
