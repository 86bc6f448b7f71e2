project('uct-cts', 'c',
        version: '0.2.0',
        license: 'BSD-3-Clause',
        meson_version: '>=0.61',
        default_options: ['c_std=gnu11', 'warning_level=2', 'optimization=2',
                          'debug=false'])

fs = import('fs')
cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE',
                      # Callbacks take what UCT gives them.
                      '-Wno-unused-parameter',
                      # Descriptors leave most fields at their defaults.
                      '-Wno-missing-field-initializers',
                      '-Wshadow', '-Wmissing-prototypes',
                      language: 'c')

# UCX 1.12 has no ucx-uct.pc, and the system's must not stand in for it.
ucx_package = dependency('ucx', version: '>=1.12', include_type: 'system')
ucx_libdir = ucx_package.get_variable(pkgconfig: 'libdir')

# A ucx.pc names where UCX would be installed. If it is not there, the compiler
# takes the system's in silence.
ucx_pcdir = ucx_package.get_variable(pkgconfig: 'pcfiledir')
ucx_advice = 'Install UCX, and point PKG_CONFIG_PATH at PREFIX/lib/pkgconfig; see docs/ci.md.'
if fs.is_file(ucx_pcdir / 'config.status')
    error(ucx_pcdir, 'is a build tree of UCX, whose ucx.pc does not name its own libraries.',
          ucx_advice)
endif
foreach file : [ucx_libdir / 'libuct.so', ucx_libdir / 'libucs.so',
                ucx_package.get_variable(pkgconfig: 'includedir') / 'uct/api/uct.h']
    if not fs.is_file(file)
        error(ucx_pcdir / 'ucx.pc', 'names', file + ', which is not there.', ucx_advice)
    endif
endforeach
header_version = cc.get_define('UCT_VERNO_STRING', prefix: '#include <uct/api/version.h>',
                               dependencies: ucx_package).strip('"')
if not (header_version + '.').startswith(ucx_package.version() + '.')
    error(ucx_pcdir / 'ucx.pc', 'is of UCX', ucx_package.version() + ',',
          'but the compiler finds UCX', header_version + '.', ucx_advice)
endif

# UCX does not install uct_v2.h, whose layouts change in most releases. It is
# named by its path, so that no other header can come from the source tree.
v2_args = []
if get_option('ucx_source') != ''
    ucx_source = meson.project_source_root() / get_option('ucx_source')
    v2_header = ucx_source / 'src/uct/api/v2/uct_v2.h'
    if not fs.is_file(v2_header) or not fs.is_file(ucx_source / 'configure.ac')
        error('-Ducx_source:', ucx_source, 'is no source tree of UCX;',
              'it must have configure.ac and src/uct/api/v2/uct_v2.h')
    endif
    source_parts = []
    foreach line : fs.read(ucx_source / 'configure.ac').split('\n')
        foreach part : ['major', 'minor', 'patch']
            if line.startswith('define([ucx_ver_@0@],'.format(part))
                source_parts += line.split(',')[1].split(')')[0].strip()
            endif
        endforeach
    endforeach
    # The ucx.pc of 1.12 has no patch number.
    source_version = '.'.join(source_parts)
    if not (source_version + '.').startswith(ucx_package.version() + '.')
        error('-Ducx_source:', ucx_source, 'is UCX', source_version + ',',
              'but the UCX in', ucx_libdir, 'is', ucx_package.version() + '.',
              'Name the tree that it was built from, or leave the option out.')
    endif
    v2_args = ['-DUCT_V2_HEADER="@0@"'.format(v2_header)]
endif
v2_dep = declare_dependency(compile_args: v2_args)
meson.override_dependency('uct-v2-header', v2_dep)

ucx_dep = declare_dependency(
    dependencies: [ucx_package.partial_dependency(compile_args: true, includes: true), v2_dep,
                   cc.find_library('uct', dirs: ucx_libdir),
                   cc.find_library('ucs', dirs: ucx_libdir)])
cmocka_dep = dependency('cmocka')
jansson_dep = dependency('jansson', version: '>=2.11')
system_deps = [dependency('threads'), cc.find_library('dl'), cc.find_library('m'),
               cc.find_library('rt')]
verbs_dep = dependency('libibverbs', version: '>=1.11', required: get_option('verbs'))
pmix_dep = dependency('pmix', version: '>=3', required: get_option('pmix'),
                      include_type: 'system')

libdw_dep = dependency('libdw', required: get_option('libdw'), include_type: 'system')

# Where the libraries are that the command must load, wherever it is installed.
library_folders = {'libuc[stp]': ucx_libdir}
foreach name, package : {'libcmocka': cmocka_dep, 'libjansson': jansson_dep}
    folder = package.get_variable(pkgconfig: 'libdir', default_value: '')
    # Not each cmocka.pc has a libdir, so the linker's flags or its own search must tell.
    if folder == ''
        flags = run_command('pkg-config', '--libs-only-L', package.name(), check: false,
                            env: {'PKG_CONFIG_PATH': package.get_variable(pkgconfig: 'pcfiledir')})
        folder = flags.stdout().strip().split(' ')[0].substring(2)
    endif
    if not fs.is_file(folder / name + '.so')
        folder = fs.parent(run_command(cc, '-print-file-name=' + name + '.so', check: true).stdout().strip())
    endif
    library_folders += {name: folder}
endforeach
runpath = []
foreach folder : [ucx_libdir, library_folders['libcmocka'], library_folders['libjansson'],
                  pmix_dep.found() ? pmix_dep.get_variable(pkgconfig: 'libdir') : ucx_libdir,
                  get_option('prefix') / get_option('libdir')]
    # A system folder would bring its copies before those of a later folder.
    if fs.is_absolute(folder) and not (folder.startswith('/usr/lib') or folder.startswith('/lib') or folder in runpath)
        runpath += folder
    endif
endforeach
foreach folder : [ucx_libdir, get_option('prefix') / get_option('libdir')]
    runpath += folder in runpath ? [] : folder
endforeach
runpath = ':'.join(runpath)

# What `uct-cts devices` lists as built in, or as left out.
optional_parts = {'libibverbs': verbs_dep.found(), 'pmix': pmix_dep.found(),
                  'libdw': libdw_dep.found(), 'uct_v2.h': v2_args.length() > 0}

# Each folder adds to these.
framework_sources = []
framework_deps = []
suite_sources = []
suite_deps = []

subdir('framework')
subdir('contract')
subdir('transports')
subdir('tests')
subdir('tool')

# Cases spend their time in UCX and the framework, so they are built for a
# quick build. They register themselves, so all of them must be linked.
suite_library = static_library('suite', suite_sources,
                               dependencies: [public_dep, suite_deps],
                               override_options: ['optimization=0'])

uct_cts = executable(
    'uct-cts', cli_sources,
    dependencies: [cts_dep, tool_dep, suite_deps],
    link_whole: [tool_library, suite_library],
    link_args: '-Wl,-z,now',
    build_rpath: ucx_libdir,
    install_rpath: runpath,
    install: true)

faults_library = subproject('faults').get_variable('faults_library')
if verbs_dep.found()
    verbs_sim_library = subproject('verbs-sim').get_variable('verbs_sim_library')
endif

subdir('kit')
if get_option('selftest')
    subdir('selftest')
endif
subdir('benchmarks')
subdir('scripts/suites')
