cli_sources = files(
    'devices.c',
    'environment.c',
    'list.c',
    'main.c',
    'options.c',
    'parse.c',
    'rank.c',
    'run.c',
)
