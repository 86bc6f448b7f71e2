framework_sources += files(
    'inventory.c',
    'launch.c',
    'needs.c',
    'plan.c',
    'run.c',
    'select.c',
    'verdict.c',
)
