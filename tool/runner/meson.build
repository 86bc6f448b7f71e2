tool_sources += files(
    'baseline.c',
    'describe.c',
    'drivers.c',
    'exchange.c',
    'fallout.c',
    'host_pairs.c',
    'inventory.c',
    'kinds.c',
    'launch.c',
    'limits.c',
    'manifest.c',
    'needs.c',
    'notices.c',
    'placement.c',
    'plan.c',
    'probe.c',
    'reachability.c',
    'run.c',
    'select.c',
    'session.c',
    'site.c',
    'stack.c',
    'suspects.c',
    'system.c',
    'trials.c',
    'variables.c',
    'verdict.c',
)

if libdw_dep.found()
    tool_deps += declare_dependency(dependencies: libdw_dep, compile_args: '-DHAVE_LIBDW')
endif
