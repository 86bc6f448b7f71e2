# Each is a cmocka program; `meson test` builds them, a plain build does not.
unit_tests = [
    'bootstrap',
    'causes',
    'collective',
    'doctor',
    'explore',
    'facts',
    'gpu_memory',
    'gpu_plan',
    'host_pairs',
    'link',
    'name',
    'op',
    'oracle',
    'pattern',
    'pool',
    'perf',
    'rail',
    'result',
    'room',
    'csv',
    'sizes',
    'text',
]

foreach name : unit_tests
    test(name,
         executable('test_' + name, 'test_' + name + '.c',
                    dependencies: [tool_dep, cmocka_dep, suite_deps],
                    link_with: tool_library,
                    link_whole: [framework_library,
                                 name == 'gpu_plan' ? suite_library : []],
                    build_rpath: ucx_libdir, build_by_default: false),
         suite: ['selftest', 'unit'], timeout: 120,
         env: {'UCX_MEM_BISTRO_GRACE_DURATION': '0'})
endforeach
