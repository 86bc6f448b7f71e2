framework_sources += files(
    'agent.c',
    'blame.c',
    'census.c',
    'door.c',
    'notices.c',
    'pairs.c',
    'roster.c',
    'seats.c',
    'traffic.c',
)

if pmix_dep.found()
    # Only the headers: libpmix is loaded when a launcher has started us.
    framework_sources += files('pmix.c')
    framework_deps += declare_dependency(
        dependencies: pmix_dep.partial_dependency(compile_args: true, includes: true),
        compile_args: '-DCTS_PMIX_FOLDER="@0@"'.format(
            pmix_dep.get_variable(pkgconfig: 'libdir')))
else
    framework_sources += files('no_pmix.c')
endif
