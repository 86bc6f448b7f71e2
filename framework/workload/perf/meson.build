framework_sources += files(
    'alltoall.c',
    'bench.c',
    'catalog.c',
    'collective.c',
    'measure.c',
    'meter.c',
    'pair.c',
    'striped.c',
)
