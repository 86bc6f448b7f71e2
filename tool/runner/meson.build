tool_sources += files(
    'baseline.c',
    'inventory.c',
    'kinds.c',
    'launch.c',
    'needs.c',
    'plan.c',
    'run.c',
    'scope.c',
    'select.c',
    'session.c',
    'traffic.c',
    'verdict.c',
)
