configure_file(input: 'version.h.in', output: 'version.h',
               configuration: {'VERSION': meson.project_version()},
               install_dir: get_option('includedir') / 'uct-cts')
install_headers(
    'case.h',
    'catalog.h',
    'check.h',
    'collective.h',
    'entity.h',
    'gpu.h',
    'memory.h',
    'process.h',
    'rail.h',
    'resource.h',
    'sockaddr.h',
    'stream.h',
    'transfer.h',
    'util.h',
    subdir: 'uct-cts')
