suite_sources += files(
    'addresses.c',
    'attributes.c',
    'open.c',
)
