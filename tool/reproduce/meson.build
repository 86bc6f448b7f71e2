tool_sources += files(
    'markdown.c',
    'observe.c',
    'reproduce.c',
)

tool_sources += custom_target(
    'reproducers', output: 'reproducers.c', input: reproducer_programs + reproducer_sequences,
    command: [embed, 'cts_reproducers', '@OUTPUT@', '@INPUT@'])

# Only so that editors and clang-tidy know how these compile.
static_library('reproducers', reproducer_programs, include_directories: reproducer_include,
               dependencies: ucx_dep, build_by_default: false)
