cli_sources = files(
    'compare.c',
    'defects.c',
    'devices.c',
    'environment.c',
    'list.c',
    'main.c',
    'options.c',
    'parse.c',
    'rank.c',
    'report.c',
    'rules.c',
    'run.c',
)
