# Each is a unittest module that drives the built command.
e2e_tests = [
    'baseline',
    'catalog',
    'causes',
    'cleanup',
    'doctor',
    'explore',
    'faults',
    'headers',
    'hosts',
    'libraries',
    'output',
    'plugins',
    'qualify',
    'results',
    'subsets',
    'trials',
    'usage',
    'verdicts',
    'workloads',
]

python = find_program('python3')
e2e_env = {'UCT_CTS': uct_cts.full_path(),
           'UCT_CTS_BUILD': meson.project_build_root(),
           'PYTHONDONTWRITEBYTECODE': '1'}
e2e_depends = [
    uct_cts,
    faults_library,
    shared_module('failing', 'failing.c', name_prefix: '',
                  dependencies: [cts_dep, cmocka_dep], build_by_default: false),
    shared_module('scripted', 'scripted.c', name_prefix: '', dependencies: cts_dep,
                  build_by_default: false),
    shared_module('bad_component', 'bad_component.c', name_prefix: '',
                  dependencies: public_dep, build_by_default: false),
    shared_module('greedy', 'greedy.c', name_prefix: '', dependencies: cts_dep,
                  build_by_default: false),
    shared_module('trials', 'trials.c', name_prefix: '', dependencies: cts_dep,
                  build_by_default: false),
]
foreach way : ['empty', 'other_suite', 'other_ucx', 'rule_typo', 'id', 'suite_prefix']
    e2e_depends += shared_module('bad_plugin_' + way, 'bad_plugin.c', name_prefix: '',
                                 c_args: '-DBAD_' + way, dependencies: cts_dep,
                                 build_by_default: false)
endforeach

foreach name : e2e_tests
    test(name, python, args: [files('test_' + name + '.py'), '--verbose'],
         env: e2e_env, depends: e2e_depends, suite: ['selftest', 'e2e'],
         timeout: 600, is_parallel: false)
endforeach
