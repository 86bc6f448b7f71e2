cli_sources = files(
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
