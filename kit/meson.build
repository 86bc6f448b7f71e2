# What is installed beside the command, the library and the header.

# A plugin must be built against the UCX that the suite was, so the file names
# that one rather than whichever ucx.pc the vendor's shell finds.
import('pkgconfig').generate(
    name: 'uct-cts',
    description: 'Cases, rules and known defects for the UCT conformance suite',
    version: meson.project_version(),
    libraries: ['-L${libdir}', '-luct-cts', '-L' + ucx_libdir, '-luct', '-lucs'],
    extra_cflags: ['-I' + ucx_package.get_variable(pkgconfig: 'includedir')],
    variables: {'ucx_version': ucx_package.version()})

# The options in the manual page are those that the command itself lists.
if meson.can_run_host_binaries()
    custom_target('manual', input: 'uct-cts.1.in', output: 'uct-cts.1',
                  command: [files('../scripts/manual.py'), '@INPUT@', uct_cts],
                  capture: true, install: true,
                  install_dir: get_option('mandir') / 'man1')
endif

install_data('example/acme.c', 'example/meson.build',
             install_dir: get_option('datadir') / 'uct-cts/example')
