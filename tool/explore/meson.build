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
    'shrink.c',
    'triage.c',
)

# A reproducer is made of the files for its type of resource, in this order.
foreach type, parts : {
    'iface': ['player/buffers.h', 'player/operations.h', 'player/iface_calls.h',
              'player/iface_steps.h'],
    'cm': ['player/cm_calls.h', 'player/cm_steps.h'],
}
    table = 'player_@0@_files'.format(type)
    tool_sources += custom_target(
        table, output: table + '.c',
        input: ['player/oracle.h', 'player/controller.h'] + parts,
        command: [embed, 'cts_' + table, '@OUTPUT@', '@INPUT@'])
endforeach
