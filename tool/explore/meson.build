tool_sources += files(
    'exclude.c',
    'explore.c',
    'finding.c',
    'generate.c',
    'model.c',
    'parse.c',
    'player.c',
    'program.c',
    'replay.c',
    'run.c',
    'sequence.c',
    'settings.c',
    'shrink.c',
    'triage.c',
    'write_call.c',
    'write_cm.c',
    'write_iface.c',
)

tool_sources += custom_target(
    'reproducer_parts', output: 'reproducer_parts.c', input: 'reproducer.h',
    command: [embed, 'cts_reproducer_parts', '@OUTPUT@', '@INPUT@'])
reproducer_include = include_directories('.')
