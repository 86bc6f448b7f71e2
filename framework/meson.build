subdir('include')

# Each folder uses only those before it; scripts/layers.py checks that.
subdir('util')
subdir('model')
subdir('testbed')
subdir('rank')
subdir('entity')
subdir('traffic')
subdir('workload')
subdir('harness')

framework_include = include_directories('.')
framework_deps += [ucx_dep, cmocka_dep, system_deps]
framework_library = static_library(
    'framework', framework_sources,
    c_args: ['-DCTS_FRAMEWORK', '-ftls-model=initial-exec', '-fno-semantic-interposition'],
    gnu_symbol_visibility: 'hidden',
    include_directories: [public_include, framework_include], dependencies: framework_deps)
cts_library = shared_library(
    'uct-cts', link_whole: framework_library, dependencies: framework_deps,
    # Until 1.0, each minor version may change what a plugin is linked against.
    version: meson.project_version(), soversion: fs.stem(meson.project_version()),
    # Bound once, rather than again in each forked rank.
    link_args: ['-Wl,-z,now', '-Wl,-Bsymbolic-functions'],
    build_rpath: ucx_libdir, install_rpath: runpath, install: true)

# The library looks for these modules beside itself.
foreach name : get_option('kernels')
    runtime = gpu_runtimes[name]
    compiler = find_program(runtime['compiler'], dirs: get_option(runtime['path']) / 'bin')
    targets = get_option('kernel_args')
    if targets.length() == 0
        targets = runtime['targets']
        foreach target : runtime['newer_targets']
            if run_command(compiler, runtime['args'], target, '-E', '/dev/null', check: false,
                           env: {'HIP_PLATFORM': 'amd'}).returncode() == 0
                targets += target
            endif
        endforeach
    endif
    custom_target('kernels-' + name, input: kernel_source, depend_files: kernel_header,
                  output: 'libuct-cts-@0@.so'.format(name),
                  command: [compiler, '-O2', '-shared', runtime['args'], targets,
                            '@INPUT@', '-o', '@OUTPUT@'],
                  env: {'HIP_PLATFORM': 'amd'},
                  install: true, install_dir: get_option('libdir'))
    if v2_args.length() > 0 and ucx_package.version().version_compare('>=' + runtime['issues_since'])
        custom_target('issue-' + name, input: issue_source, depend_files: issue_header,
                      output: 'libuct-cts-@0@-issue.so'.format(name),
                      command: [compiler, '-O2', '-std=c++17', '-shared', runtime['args'], targets,
                                '-I' + meson.current_source_dir() / 'include',
                                '-isystem', ucx_package.get_variable(pkgconfig: 'includedir'),
                                '@INPUT@', '-o', '@OUTPUT@'],
                      env: {'HIP_PLATFORM': 'amd'},
                      install: true, install_dir: get_option('libdir'))
    endif
endforeach

# Cases see only the public headers.
public_dep = declare_dependency(include_directories: public_include,
                                dependencies: [ucx_dep, system_deps])
cts_dep = declare_dependency(link_with: cts_library, dependencies: public_dep)
internal_dep = declare_dependency(include_directories: framework_include,
                                  compile_args: '-DCTS_FRAMEWORK', dependencies: public_dep)
