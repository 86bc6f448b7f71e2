framework_sources += files(
    'cut.c',
    'rails.c',
    'schedule.c',
)
