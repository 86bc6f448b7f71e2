tool_sources += files(
    'agent.c',
    'bootstrap.c',
    'cluster.c',
    'job.c',
    'pool.c',
)

if pmix_dep.found()
    # Only the headers: libpmix is loaded when a launcher has started us.
    tool_sources += files('pmix.c')
    tool_deps += declare_dependency(
        dependencies: pmix_dep.partial_dependency(compile_args: true, includes: true),
        compile_args: '-DCTS_PMIX_FOLDER="@0@"'.format(
            pmix_dep.get_variable(pkgconfig: 'libdir')))
else
    tool_sources += files('no_pmix.c')
endif
