subdir('include')

subdir('util')
subdir('resource')
subdir('testbed')
subdir('entity')
subdir('memory')
subdir('case')
subdir('channel')
subdir('collective')
subdir('runner')
subdir('report')
subdir('qualify')
subdir('explore')

parts = []
foreach name, found : optional_parts
    parts += '{"@0@", @1@}'.format(name, found.to_string())
endforeach

framework_include = include_directories('.')
cts_library = shared_library(
    'uct-cts', framework_sources,
    c_args: ['-DCTS_FRAMEWORK', '-ftls-model=initial-exec',
             '-DCTS_OPTIONAL_PARTS=' + ', '.join(parts)],
    # Bound once, rather than again in each forked rank.
    link_args: ['-Wl,-z,now', '-Wl,-Bsymbolic-functions'],
    include_directories: [public_include, framework_include],
    dependencies: [ucx_dep, cmocka_dep, jansson_dep, system_deps, framework_deps],
    build_rpath: ucx_libdir,
    install_rpath: ucx_libdir,
    install: true)

# Cases see only the public header.
cts_dep = declare_dependency(link_with: cts_library,
                             include_directories: public_include,
                             dependencies: [ucx_dep, system_deps])
cts_internal_dep = declare_dependency(include_directories: framework_include,
                                      compile_args: '-DCTS_FRAMEWORK',
                                      dependencies: [cts_dep, jansson_dep])
