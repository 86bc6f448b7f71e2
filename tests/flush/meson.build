suite_sources += files(
    'cancel.c',
    'delivery.c',
    'local.c',
    'patterns.c',
)
