project('verbs-sim', 'c',
        license: 'BSD-3-Clause',
        meson_version: '>=0.61',
        default_options: ['c_std=gnu11', 'warning_level=2', 'optimization=2'])

add_project_arguments('-D_GNU_SOURCE', '-Wno-unused-parameter',
                      '-Wno-missing-field-initializers', language: 'c')

# For LD_PRELOAD. The real libibverbs keeps only the functions that give names.
verbs_headers = dependency('libibverbs', version: '>=1.11').partial_dependency(
    compile_args: true, includes: true)
verbs_sim_library = shared_library(
    'verbs-sim',
    'card.c', 'cq.c', 'deliver.c', 'device.c', 'efa.c', 'fabric.c', 'host.c',
    'memory.c', 'qp.c', 'receive.c', 'send.c',
    dependencies: [verbs_headers, dependency('threads')],
    build_by_default: not meson.is_subproject())
