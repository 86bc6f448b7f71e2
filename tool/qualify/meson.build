tool_sources += files(
    'conditions.c',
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
    input: ['lists/1.csv', 'lists/2.csv'],
    command: [embed, 'cts_case_lists', '@OUTPUT@', '@INPUT@'])
tool_sources += custom_target(
    'list_1_skips', output: 'list_1_skips.c', input: 'list_1_skips.csv',
    command: [embed, 'cts_list_1_skips', '@OUTPUT@', '@INPUT@'])
