tool_sources += files(
    'draft.c',
    'judge.c',
    'list.c',
    'print.c',
    'soak.c',
    'speed.c',
    'traffic.c',
    'verify.c',
    'waivers.c',
)

# Each list that was ever released stays here unchanged, the latest last.
tool_sources += custom_target(
    'lists', output: 'lists.c',
    input: ['lists/1.csv'],
    command: [embed, 'cts_case_lists', '@OUTPUT@', '@INPUT@'])
