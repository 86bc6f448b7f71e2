suite_sources += files(
    'calls.c',
    'heap.c',
    'in_turn.c',
)
