sources += files(
    'domain.c',
    'endpoint.c',
    'estimate.c',
    'keys.c',
    'reachable.c',
    'register.c',
    'scatter.c',
)
