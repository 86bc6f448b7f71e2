suite_sources += files(
    'common.c',
    'connect.c',
    'domain.c',
    'endpoint.c',
    'estimate.c',
    'invalidate.c',
    'keys.c',
    'reachable.c',
    'register.c',
    'scatter.c',
    'stub.c',
)
