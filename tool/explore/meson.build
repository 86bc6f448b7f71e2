tool_sources += files(
    'explore.c',
    'finding.c',
    'generate.c',
    'inquiry.c',
    'model.c',
    'parse.c',
    'player.c',
    'program.c',
    'replay.c',
    'sequence.c',
    'shrink.c',
    'steer.c',
    'trial.c',
)

# Reproducers are made of these, in the order in which player.c includes them.
tool_sources += custom_target(
    'player_files', output: 'player_files.c',
    input: ['player/ledger.h', 'player/stage.h', 'player/buffers.h',
            'player/operations.h', 'player/iface_acts.h', 'player/iface_steps.h',
            'player/cm_acts.h', 'player/cm_steps.h'],
    command: [embed, 'cts_player_files', '@OUTPUT@', '@INPUT@'])
