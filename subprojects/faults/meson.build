project('uct-faults', 'c',
        license: 'BSD-3-Clause',
        meson_version: '>=0.61',
        default_options: ['c_std=gnu11', 'warning_level=2'])

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-Wno-unused-parameter',
                      '-Wno-missing-field-initializers', '-Wshadow',
                      # The wrappers tell their callers by the return address.
                      '-fno-optimize-sibling-calls',
                      language: 'c')

ucx_package = dependency('ucx', version: '>=1.12', include_type: 'system')
ucx_libdir = ucx_package.get_variable(pkgconfig: 'libdir')
deps = [ucx_package.partial_dependency(compile_args: true, includes: true),
        cc.find_library('uct', dirs: ucx_libdir),
        cc.find_library('ucs', dirs: ucx_libdir),
        cc.find_library('dl'), dependency('threads')]

# The suite's -Ducx_source gives uct_v2.h. Most faults of that API need it.
if meson.is_subproject()
    deps += dependency('uct-v2-header', required: false)
endif

sources = files(
    'core/exports.c',
    'core/helpers.c',
    'core/iface.c',
    'core/layers.c',
    'core/ops.c',
    'core/slots.c',
    'core/state.c',
)
subdir('faults')
subdir('features')
subdir('modes')
subdir('subtle')
subdir('v2')

faults_library = shared_library('uct-faults', sources,
                                dependencies: deps,
                                gnu_symbol_visibility: 'hidden',
                                # It defines each function that it calls of libuct.
                                link_args: '-Wl,--no-as-needed',
                                override_options: ['optimization=1'],
                                build_rpath: ucx_libdir,
                                build_by_default: not meson.is_subproject())

executable('uct-faults-list', 'core/list.c',
           link_with: faults_library,
           dependencies: deps,
           build_rpath: ucx_libdir,
           build_by_default: not meson.is_subproject())
