suite_sources += files(
    'allocate.c',
    'attributes.c',
    'host.c',
    'keys.c',
    'register.c',
    'use.c',
)
